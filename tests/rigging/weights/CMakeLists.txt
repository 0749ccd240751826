sinew_test(weights_test figures.cpp body_test.cpp clothes_test.cpp person_test.cpp scenes_test.cpp)
add_dependencies(weights_test sinew)
