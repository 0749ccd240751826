sinew_test(platform_test output_set_test.cpp platform_test.cpp)
