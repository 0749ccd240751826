sinew_test(replay_test exercise.cpp replay_test.cpp ../rigging/fitting/figures.cpp)
target_compile_definitions(replay_test PRIVATE SINEW_FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/findings")

# Every test build compiles the target. scripts/fuzz links it with libFuzzer, which only Clang has.
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzzer fuzzer.cpp exercise.cpp ../rigging/fitting/figures.cpp)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    # Clang takes minutes to optimise these inlined kernels once they are instrumented.
    set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/animation/skin_simd.cpp TARGET_DIRECTORY sinew_core
        APPEND PROPERTY COMPILE_OPTIONS -O0)
else()
    add_library(fuzzer OBJECT fuzzer.cpp)
endif()
sinew_configure(fuzzer)
target_include_directories(fuzzer PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzzer PRIVATE Sinew::core GTest::gtest)
