# cmake -S . -B build -DSINEW_INCLUDE_DIR=/where/sinew/include && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(Grow LANGUAGES C)

find_path(SINEW_INCLUDE_DIR sinew/plugin.h HINTS ${CMAKE_CURRENT_SOURCE_DIR}/../../include NO_CMAKE_FIND_ROOT_PATH)

add_library(grow MODULE grow.c)
target_include_directories(grow PRIVATE ${SINEW_INCLUDE_DIR})
set_target_properties(grow PROPERTIES PREFIX "" C_STANDARD 99 C_VISIBILITY_PRESET hidden)
