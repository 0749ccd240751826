sinew_sources(sinew_core fail.cpp parallel.cpp unicode.cpp files.cpp input_file.cpp)
