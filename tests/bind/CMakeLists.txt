sinew_test(bind_test figures.cpp body_test.cpp clothes_test.cpp scenes_test.cpp)
add_dependencies(bind_test sinew)
