cmake_minimum_required(VERSION 3.25)
project(Crowd LANGUAGES CXX)

if(NOT TARGET Sinew::render)
    find_package(Sinew REQUIRED COMPONENTS render)
endif()
find_package(glfw3 REQUIRED)

add_executable(crowd crowd.cpp)
target_link_libraries(crowd PRIVATE Sinew::render glfw)
