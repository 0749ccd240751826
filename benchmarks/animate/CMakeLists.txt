if(TARGET samples)
    sinew_benchmark(animate_benchmark animate_benchmark.cpp)
    add_dependencies(animate_benchmark sinew samples)
    target_compile_definitions(animate_benchmark PRIVATE
        SINEW_PROGRAM="$<TARGET_FILE:sinew>" SINEW_HERO="${PROJECT_BINARY_DIR}/samples/hero.obj")
endif()
