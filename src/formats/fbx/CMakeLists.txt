sinew_sources(sinew_core
    ascii.cpp binary.cpp document.cpp objects.cpp source.cpp
    curve_reader.cpp curves.cpp takes.cpp models.cpp playback.cpp sampler.cpp clips.cpp
    geometry.cpp shapes.cpp skins.cpp images.cpp materials.cpp meshes.cpp read.cpp)
