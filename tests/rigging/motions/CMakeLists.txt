sinew_test(motions_test baked_springs_test.cpp humanoid_set_test.cpp key_poses_test.cpp motions_command_test.cpp)
add_dependencies(motions_test sinew)
sinew_test(gaits_test beasts.cpp gaits_test.cpp motion_for_test.cpp)
