sinew_test(gltf_test
    further_scenes_test.cpp kept_test.cpp links_test.cpp reading_test.cpp round_trip_test.cpp vrm_springs_test.cpp vrm_test.cpp)
target_compile_definitions(gltf_test PRIVATE SINEW_GLTF_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/models")
if(TARGET draco::draco)
    sinew_sources(gltf_test draco_test.cpp)
    target_link_libraries(gltf_test PRIVATE draco::draco_static)
else()
    sinew_sources(gltf_test no_draco_test.cpp)
endif()
