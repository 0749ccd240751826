sinew_sources(sinew_core
    channels.cpp disk_output.cpp file_finder.cpp facets.cpp indexing.cpp model_files.cpp numbers.cpp polygons.cpp
    surface.cpp text.cpp textures.cpp)

foreach(format obj gltf fbx bvh ply stl)
    add_subdirectory(${format})
endforeach()
