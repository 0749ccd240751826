sinew_test(gaits_test beasts.cpp creature_text_test.cpp gaits_test.cpp motion_for_test.cpp)
