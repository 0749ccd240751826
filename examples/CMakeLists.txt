# Every example at once. Each folder is also a project of its own, to copy and start from.
cmake_minimum_required(VERSION 3.25)
project(SinewExamples LANGUAGES C CXX)

if(NOT TARGET Sinew::core)
    find_package(Sinew REQUIRED)
endif()

add_subdirectory(playback)
add_subdirectory(plugin)
if(TARGET Sinew::render)
    add_subdirectory(crowd)
endif()
if(WIN32)
    add_subdirectory(d3d11)
endif()
