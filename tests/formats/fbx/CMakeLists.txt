sinew_test(fbx_test
    files.cpp syntax_test.cpp transform_test.cpp mesh_test.cpp material_test.cpp take_test.cpp write_test.cpp)
target_link_libraries(fbx_test PRIVATE ZLIB::ZLIB)
