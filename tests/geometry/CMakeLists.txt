sinew_test(geometry_test linkage_test.cpp soups_test.cpp)
