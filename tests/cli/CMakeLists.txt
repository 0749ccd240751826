sinew_test(cli_test batch_test.cpp convert_test.cpp)
add_dependencies(cli_test sinew)
