sinew_sources(sinew_core
    chunk_parser.cpp document.cpp line_layouts.cpp map_packer.cpp mtl.cpp read.cpp read_materials.cpp
    write.cpp write_materials.cpp)
sinew_simd_sources(sinew_core lines_simd.cpp)
