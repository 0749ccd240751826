sinew_test(gltf_test reading_test.cpp round_trip_test.cpp
    vrm_springs_test.cpp)
if(TARGET draco::draco)
    sinew_sources(gltf_test draco_test.cpp)
    target_link_libraries(gltf_test PRIVATE draco::draco_static)
else()
    sinew_sources(gltf_test no_draco_test.cpp)
endif()
