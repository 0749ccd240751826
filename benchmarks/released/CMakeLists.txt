set(SINEW_RELEASED "" CACHE PATH "A checkout of the last release, built with its release preset, as scripts/bench makes")
set(built ${SINEW_RELEASED}/build/release)
if(NOT (UNIX AND NOT APPLE AND TARGET sinew AND TARGET sinew_python AND EXISTS ${built}/bin/sinew))
    message(STATUS "The benchmark against the release is left out: it needs SINEW_RELEASED, the command and the Python module")
    return()
endif()
find_library(LIBDEFLATE_LIBRARY deflate REQUIRED)

# Both libraries live in one process. The released one hides all its symbols but `released_side`.
add_library(sinew_released_side SHARED side.cpp)
sinew_configure(sinew_released_side)
set_target_properties(sinew_released_side PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(sinew_released_side PRIVATE SINEW_SIDE=released_side)
target_include_directories(sinew_released_side PRIVATE ${SINEW_RELEASED}/include)
target_link_options(sinew_released_side PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic LINKER:--no-undefined)
target_link_libraries(sinew_released_side PRIVATE
    ${built}/src/libsinew_core.a glm::glm Threads::Threads ZLIB::ZLIB fmt::fmt hwy::hwy meshoptimizer::meshoptimizer
    simdjson::simdjson ${WEBP_LIBRARY} ${LIBDEFLATE_LIBRARY} $<TARGET_NAME_IF_EXISTS:draco::draco_static>)

sinew_benchmark(released_benchmark released_benchmark.cpp side.cpp)
target_compile_definitions(released_benchmark PRIVATE
    SINEW_SIDE=current_side SINEW_RELEASED_BUILD="${built}" SINEW_BUILD="${PROJECT_BINARY_DIR}"
    SINEW_PYTHON_PROGRAM="${SINEW_PYTHON_PROGRAM}" SINEW_CALLS="${CMAKE_CURRENT_SOURCE_DIR}/calls.py")
target_link_libraries(released_benchmark PRIVATE sinew_released_side)
add_dependencies(released_benchmark samples sinew sinew_python)
