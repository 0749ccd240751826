sinew_test(dressing_test garments_test.cpp props_test.cpp)
target_sources(dressing_test PRIVATE ../motion/retargeting/bodies.cpp)
