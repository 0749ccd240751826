# Defines sinew_imgui: Dear ImGui and GLFW, with ImGui's back ends for GLFW and for OpenGL 3 or Direct3D 11.
include_guard(GLOBAL)

find_package(glfw3 REQUIRED)
find_package(imgui CONFIG QUIET) # vcpkg's has the back ends in its one library. Debian's has no CMake package.
if(imgui_FOUND)
    add_library(sinew_imgui INTERFACE)
    target_compile_definitions(sinew_imgui INTERFACE GLFW_INCLUDE_NONE)
    target_link_libraries(sinew_imgui INTERFACE imgui::imgui glfw)
    if(WIN32)
        target_link_libraries(sinew_imgui INTERFACE d3d11 dxgi d3dcompiler imm32)
    endif()
    return()
endif()

find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)

if(WIN32)
    find_library(IMGUI_BACKENDS_LIBRARY imgui_backends REQUIRED)
    add_library(sinew_imgui INTERFACE)
    target_include_directories(sinew_imgui SYSTEM INTERFACE ${IMGUI_INCLUDE_DIR} ${IMGUI_INCLUDE_DIR}/backends)
    target_compile_definitions(sinew_imgui INTERFACE GLFW_INCLUDE_NONE)
    target_link_libraries(sinew_imgui INTERFACE
        ${IMGUI_BACKENDS_LIBRARY} ${IMGUI_LIBRARY} glfw d3d11 dxgi d3dcompiler_47 imm32)
    return()
endif()

# Debian ships the back ends as documentation. Where a slim image leaves that out, scripts/packages puts it back.
find_path(IMGUI_BACKENDS_DIR imgui_impl_glfw.cpp NO_DEFAULT_PATH REQUIRED
    PATHS ${IMGUI_INCLUDE_DIR}/backends /usr/share/doc/libimgui-dev/examples/backends)

find_library(STB_LIBRARY NAMES libstb.a stb REQUIRED) # Debian's ImGui leaves its fonts to this.
add_library(sinew_imgui STATIC ${IMGUI_BACKENDS_DIR}/imgui_impl_glfw.cpp ${IMGUI_BACKENDS_DIR}/imgui_impl_opengl3.cpp)
target_include_directories(sinew_imgui SYSTEM PUBLIC ${IMGUI_INCLUDE_DIR} ${IMGUI_INCLUDE_DIR}/backends)
target_compile_definitions(sinew_imgui PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(sinew_imgui PUBLIC ${IMGUI_LIBRARY} ${STB_LIBRARY} glfw ${CMAKE_DL_LIBS})
set_target_properties(sinew_imgui PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
