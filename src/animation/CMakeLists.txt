sinew_sources(sinew_core
    bit_rows.cpp blending.cpp clip_time.cpp constraints.cpp crowd.cpp dual_quaternions.cpp exact_keys.cpp hierarchy.cpp ik.cpp
    key_reduction.cpp merged_times.cpp mixer.cpp morphing.cpp packed_keys.cpp partition.cpp prepared_clip.cpp prepared_mesh.cpp
    sampling.cpp skin_gauge.cpp skin_scalar.cpp skin_splitting.cpp springs.cpp surface.cpp timeline.cpp)
sinew_simd_sources(sinew_core sample_simd.cpp WIDE pose_simd.cpp skin_simd.cpp unpack_simd.cpp)
