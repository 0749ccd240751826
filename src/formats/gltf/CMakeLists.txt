sinew_sources(sinew_core
    accessors.cpp buffers.cpp meshopt.cpp import.cpp json_lists.cpp read.cpp read_clips.cpp read_influences.cpp read_instances.cpp
    read_materials.cpp read_meshes.cpp read_nodes.cpp further_scenes.cpp specular_glossiness.cpp
    references.cpp vrm.cpp avatar.cpp vrm_springs.cpp licence.cpp
    vrm_0.cpp vrm_animation.cpp vrm_constraints.cpp vrm_face.cpp
    buffer_writer.cpp carrier.cpp write.cpp write_clips.cpp write_materials.cpp write_meshes.cpp write_nodes.cpp)

target_sources(sinew_core PRIVATE draco.cpp)
if(TARGET draco::draco)
    # Linked statically, since loading the shared library would slow every start.
    target_link_libraries(sinew_core PRIVATE draco::draco_static)
    set_source_files_properties(draco.cpp TARGET_DIRECTORY sinew_core PROPERTIES COMPILE_DEFINITIONS SINEW_DRACO)
endif()
