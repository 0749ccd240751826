sinew_test(scene_test geometry_test.cpp image_test.cpp space_test.cpp validation_test.cpp)
