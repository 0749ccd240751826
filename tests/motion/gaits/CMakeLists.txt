sinew_test(gaits_test beasts.cpp gaits_test.cpp motion_for_test.cpp)
