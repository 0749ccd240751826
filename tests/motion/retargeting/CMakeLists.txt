# The small bodies, which the tests of other modules use too.
add_library(sinew_test_bodies STATIC)
sinew_configure(sinew_test_bodies)
target_sources(sinew_test_bodies PRIVATE bodies.cpp creatures.cpp)
target_link_libraries(sinew_test_bodies PUBLIC sinew_test_support)
if(NOT MSVC)
    target_compile_options(sinew_test_bodies PRIVATE -O0)
endif()

sinew_test(retargeting_test
    carry_test.cpp clip_test.cpp contact_test.cpp copy_test.cpp creatures_test.cpp same_shape_test.cpp
    matching_test.cpp pose_test.cpp)
target_link_libraries(retargeting_test PRIVATE sinew_test_bodies)
