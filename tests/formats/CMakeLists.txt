sinew_test(formats_test
    bvh/bvh_test.cpp model_files_test.cpp models.cpp numbers_test.cpp obj/mtl_test.cpp obj/obj_test.cpp obj/obj_writer_test.cpp
    ply/ply_test.cpp polygons_test.cpp stl/stl_test.cpp)
