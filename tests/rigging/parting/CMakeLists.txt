sinew_test(parting_test min_cut_test.cpp parting_test.cpp statue.cpp)
add_dependencies(parting_test sinew)
