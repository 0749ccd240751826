sinew_test(motions_test humanoid_set_test.cpp key_poses_test.cpp motions_command_test.cpp)
add_dependencies(motions_test sinew)
