sinew_test(soups_test soups_test.cpp)
