sinew_test(text_formats_test
    bvh_test.cpp models.cpp mtl_test.cpp numbers_test.cpp obj_test.cpp obj_writer_test.cpp ply_test.cpp
    polygons_test.cpp stl_test.cpp)
