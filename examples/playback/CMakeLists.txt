cmake_minimum_required(VERSION 3.25)
project(Playback LANGUAGES CXX)

if(NOT TARGET Sinew::core)
    find_package(Sinew REQUIRED COMPONENTS core)
endif()

add_executable(playback playback.cpp)
target_link_libraries(playback PRIVATE Sinew::core)
