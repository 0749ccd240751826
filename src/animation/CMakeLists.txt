sinew_sources(sinew_core
    blending.cpp dual_quaternions.cpp hierarchy.cpp key_reduction.cpp morphing.cpp partition.cpp sampling.cpp
    skin_scalar.cpp skin_splitting.cpp surface.cpp)

# The kernel works on eight lanes at most, so AVX-512 would add nothing but build time.
target_sources(sinew_core PRIVATE skin_simd.cpp)
set_source_files_properties(skin_simd.cpp TARGET_DIRECTORY sinew_core PROPERTIES
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3|HWY_AVX3_DL)")
