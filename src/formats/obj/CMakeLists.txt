sinew_sources(sinew_core
    chunk_parser.cpp document.cpp map_packer.cpp mtl.cpp read.cpp read_materials.cpp write.cpp
    write_materials.cpp word_ends.cpp)
