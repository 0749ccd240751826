sinew_test(retargeting_test
    bodies.cpp carry_test.cpp clip_test.cpp command_test.cpp contact_test.cpp copy_test.cpp creatures.cpp
    creatures_test.cpp same_shape_test.cpp matching_test.cpp pose_test.cpp)
add_dependencies(retargeting_test sinew)
