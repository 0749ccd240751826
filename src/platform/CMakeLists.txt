sinew_sources(sinew_core
    fail.cpp files.cpp folders.cpp input_file.cpp json.cpp memory.cpp neighbours.cpp output_plan.cpp
    output_record.cpp output_set.cpp parallel.cpp paths.cpp replacing.cpp thread_pool.cpp unfinished.cpp unicode.cpp
    unknown_members.cpp uri.cpp warnings.cpp words.cpp)

# libdeflate inflates about three times as fast as zlib, which serves where it is missing.
find_path(LIBDEFLATE_INCLUDE_DIR libdeflate.h)
find_library(LIBDEFLATE_LIBRARY deflate)
target_sources(sinew_core PRIVATE deflate.cpp)
if(LIBDEFLATE_INCLUDE_DIR AND LIBDEFLATE_LIBRARY)
    target_link_libraries(sinew_core PRIVATE ${LIBDEFLATE_LIBRARY})
    target_include_directories(sinew_core SYSTEM PRIVATE ${LIBDEFLATE_INCLUDE_DIR})
    set_source_files_properties(deflate.cpp TARGET_DIRECTORY sinew_core PROPERTIES COMPILE_DEFINITIONS SINEW_LIBDEFLATE)
endif()
