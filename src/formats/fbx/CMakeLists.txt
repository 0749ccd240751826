sinew_sources(sinew_core
    ascii.cpp binary.cpp document.cpp objects.cpp source.cpp
    curve_reader.cpp curves.cpp takes.cpp models.cpp playback.cpp sampler.cpp clips.cpp
    layers.cpp geometry.cpp shapes.cpp skins.cpp moved_skins.cpp images.cpp materials.cpp meshes.cpp read.cpp
    encoder.cpp write_clips.cpp write_geometry.cpp write_materials.cpp write_models.cpp write.cpp)

# libdeflate inflates about three times as fast as zlib, which serves where it is missing.
find_path(LIBDEFLATE_INCLUDE_DIR libdeflate.h)
find_library(LIBDEFLATE_LIBRARY deflate)
target_sources(sinew_core PRIVATE inflate.cpp)
if(LIBDEFLATE_INCLUDE_DIR AND LIBDEFLATE_LIBRARY)
    target_link_libraries(sinew_core PRIVATE ${LIBDEFLATE_LIBRARY})
    target_include_directories(sinew_core SYSTEM PRIVATE ${LIBDEFLATE_INCLUDE_DIR})
    set_source_files_properties(inflate.cpp TARGET_DIRECTORY sinew_core PROPERTIES COMPILE_DEFINITIONS SINEW_LIBDEFLATE)
endif()
