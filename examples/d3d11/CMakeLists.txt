cmake_minimum_required(VERSION 3.25)
project(Direct3DCharacter LANGUAGES CXX)

if(NOT TARGET Sinew::core)
    find_package(Sinew REQUIRED COMPONENTS core)
endif()

add_executable(character character.cpp)
target_compile_definitions(character PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
target_link_libraries(character PRIVATE Sinew::core d3d11 $<IF:$<BOOL:${MINGW}>,d3dcompiler_47,d3dcompiler>)
target_link_options(character PRIVATE $<$<BOOL:${MINGW}>:-municode>)
