sinew_test(scene_test geometry_test.cpp image_kinds_test.cpp image_test.cpp space_test.cpp validation_test.cpp)
target_compile_definitions(scene_test PRIVATE SINEW_JPEGS="${CMAKE_CURRENT_SOURCE_DIR}/jpegs")
target_link_libraries(scene_test PRIVATE ZLIB::ZLIB)
