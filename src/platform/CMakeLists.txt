sinew_sources(sinew_core
    fail.cpp files.cpp folders.cpp input_file.cpp json.cpp neighbours.cpp output_plan.cpp output_record.cpp
    output_set.cpp parallel.cpp paths.cpp replacing.cpp thread_pool.cpp unfinished.cpp unicode.cpp
    unknown_members.cpp uri.cpp warnings.cpp words.cpp)
