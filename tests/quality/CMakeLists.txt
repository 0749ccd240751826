sinew_test(quality_test command_test.cpp measures_test.cpp)
target_sources(quality_test PRIVATE ../motion/retargeting/bodies.cpp)
add_dependencies(quality_test sinew)
