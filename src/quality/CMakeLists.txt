sinew_sources(sinew_core patches.cpp quality.cpp winding.cpp)
sinew_simd_sources(sinew_core stretch.cpp)
