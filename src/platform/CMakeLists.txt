sinew_sources(sinew_core
    fail.cpp files.cpp folders.cpp input_file.cpp json.cpp output_plan.cpp parallel.cpp paths.cpp thread_pool.cpp
    unicode.cpp warnings.cpp)
