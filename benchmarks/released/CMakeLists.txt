set(SINEW_RELEASED "" CACHE PATH "A checkout of the last release, built with its release preset, as scripts/bench makes")
set(built ${SINEW_RELEASED}/build/release/src)
if(NOT (UNIX AND NOT APPLE AND TARGET sinew_render AND EXISTS ${built}/render/libsinew_render.a))
    message(STATUS "SINEW_RELEASED names no built release, so the benchmark against it is left out")
    return()
endif()
find_package(GIF REQUIRED)
find_library(LIBDEFLATE_LIBRARY deflate REQUIRED)

# Both versions live in one process. The released one hides all its symbols but `released_side`.
add_library(sinew_released_side SHARED side.cpp)
sinew_configure(sinew_released_side)
set_target_properties(sinew_released_side PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(sinew_released_side PRIVATE SINEW_RELEASED)
target_include_directories(sinew_released_side PRIVATE ${SINEW_RELEASED}/include ${SINEW_RELEASED}/src)
target_link_options(sinew_released_side PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic LINKER:--no-undefined)
target_link_libraries(sinew_released_side PRIVATE
    ${built}/render/libsinew_render.a ${built}/libsinew_core.a glm::glm Threads::Threads ZLIB::ZLIB fmt::fmt hwy::hwy
    meshoptimizer::meshoptimizer GIF::GIF PkgConfig::epoxy ${LIBDEFLATE_LIBRARY} $<TARGET_NAME_IF_EXISTS:draco::draco_static>)

sinew_benchmark(released_benchmark released_benchmark.cpp side.cpp)
target_link_libraries(released_benchmark PRIVATE sinew_released_side Sinew::render GIF::GIF)
add_dependencies(released_benchmark samples)
