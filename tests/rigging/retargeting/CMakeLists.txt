sinew_test(retargeting_test bodies.cpp clip_test.cpp command_test.cpp matching_test.cpp pose_test.cpp)
add_dependencies(retargeting_test sinew)
