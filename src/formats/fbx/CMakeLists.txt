sinew_sources(sinew_core
    ascii.cpp binary.cpp document.cpp objects.cpp source.cpp
    curve_reader.cpp curves.cpp takes.cpp models.cpp playback.cpp sampler.cpp clips.cpp
    layers.cpp geometry.cpp shapes.cpp skins.cpp moved_skins.cpp images.cpp materials.cpp meshes.cpp read.cpp
    encoder.cpp write_clips.cpp write_geometry.cpp write_materials.cpp write_models.cpp write.cpp)
