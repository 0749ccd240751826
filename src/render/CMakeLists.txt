find_package(GIF REQUIRED)
find_library(WEBPMUX_LIBRARY NAMES webpmux libwebpmux REQUIRED)

sinew_library(render)
target_include_directories(sinew_render PRIVATE ..)
target_include_directories(sinew_render SYSTEM PRIVATE ${WEBP_INCLUDE_DIR})
target_link_libraries(sinew_render PUBLIC Sinew::core PRIVATE fmt::fmt GIF::GIF ${WEBPMUX_LIBRARY} ${WEBP_LIBRARY})
sinew_sources(sinew_render
    casting.cpp colour_table.cpp deformer.cpp figure.cpp framing.cpp gif.cpp markings.cpp materials.cpp mipmaps.cpp
    mp4.cpp offscreen.cpp parts.cpp preview.cpp program.cpp renderer.cpp stage.cpp studio.cpp webp.cpp)
target_sources(sinew_render PRIVATE fed_program.cpp) # It includes <windows.h>.

set(shaders
    shaders/declarations.shader shaders/mesh_vertex.shader shaders/mesh_pixel.shader shaders/screen_vertex.shader
    shaders/screen_pixel.shader gl/prelude.glsl d3d11/prelude.hlsl)
set(shader_text ${CMAKE_CURRENT_BINARY_DIR}/shader_text.cpp)
add_custom_command(
    OUTPUT ${shader_text}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${shaders}" -DOUTPUT=${shader_text} -P embed_shaders.cmake
    DEPENDS ${shaders} embed_shaders.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Embedding the shaders"
    VERBATIM)
target_sources(sinew_render PRIVATE ${shader_text})

if(WIN32)
    add_subdirectory(d3d11)
else()
    add_subdirectory(gl)
endif()
