sinew_test(body_test anatomy_test.cpp character_test.cpp frames_test.cpp)
target_link_libraries(body_test PRIVATE sinew_test_bodies)
