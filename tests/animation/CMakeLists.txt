sinew_test(animation_test
    allocation_test.cpp crowd_test.cpp ik_test.cpp mixer_test.cpp partition_test.cpp playback_test.cpp prepared_test.cpp
    skin_error_test.cpp skinning_test.cpp springs_test.cpp)
target_link_libraries(animation_test PRIVATE hwy::hwy)
