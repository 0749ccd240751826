sinew_sources(sinew_core
    bit_rows.cpp blending.cpp clip_time.cpp constraints.cpp crowd.cpp dual_quaternions.cpp exact_keys.cpp hierarchy.cpp ik.cpp
    key_reduction.cpp merged_times.cpp mixer.cpp morphing.cpp packed_keys.cpp partition.cpp prepared_clip.cpp prepared_mesh.cpp
    sampling.cpp skin_gauge.cpp skin_scalar.cpp skin_splitting.cpp springs.cpp surface.cpp timeline.cpp)

# The kernels work on 8 lanes at most, so AVX-512 would add nothing but build time. Their count must be fixed, which
# rules out SVE and RISC-V's vectors.
set(unused "HWY_SSSE3|HWY_AVX3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
target_sources(sinew_core PRIVATE pose_simd.cpp sample_simd.cpp skin_simd.cpp)
set_source_files_properties(pose_simd.cpp sample_simd.cpp skin_simd.cpp TARGET_DIRECTORY sinew_core PROPERTIES
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(${unused})")
