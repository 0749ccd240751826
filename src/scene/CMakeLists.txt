sinew_sources(sinew_core
    image.cpp influences.cpp jpeg_check.cpp normals.cpp png_rows.cpp queries.cpp space.cpp transform.cpp validate.cpp
    vertex_order.cpp vertices.cpp)
sinew_simd_sources(sinew_core finite_simd.cpp influence_order_simd.cpp shading_simd.cpp)
if(NOT MSVC) # A fused product would give an area to a triangle that has none.
    set_source_files_properties(shading_simd.cpp TARGET_DIRECTORY sinew_core PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
endif()
target_sources(sinew_core PRIVATE stb_image.cpp)
if(NOT MSVC) # A damaged file's numbers overflow in stb's arithmetic, before it checks them.
    set_source_files_properties(stb_image.cpp TARGET_DIRECTORY sinew_core PROPERTIES COMPILE_OPTIONS -fwrapv)
endif()
