# Every test build compiles the target. scripts/fuzz links it with libFuzzer, which only Clang has.
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(reader_fuzzer reader_fuzzer.cpp)
    target_link_options(reader_fuzzer PRIVATE -fsanitize=fuzzer)
else()
    add_library(reader_fuzzer OBJECT reader_fuzzer.cpp)
endif()
sinew_configure(reader_fuzzer)
target_link_libraries(reader_fuzzer PRIVATE Sinew::core)
