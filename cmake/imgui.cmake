# Defines sinew_imgui: Dear ImGui and GLFW, with ImGui's back ends for GLFW and for OpenGL 3 or Direct3D 11.
include_guard(GLOBAL)

find_package(glfw3 REQUIRED)
if(VCPKG_INSTALLED_DIR) # Its one library holds the back ends that vcpkg.json asks for.
    find_package(imgui CONFIG REQUIRED)
    add_library(sinew_imgui INTERFACE)
    target_compile_definitions(sinew_imgui INTERFACE GLFW_INCLUDE_NONE)
    target_link_libraries(sinew_imgui INTERFACE imgui::imgui glfw d3d11 dxgi d3dcompiler imm32)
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

# Debian ships the back ends as documentation, which slim images leave out. The package itself still has them.
set(imgui_examples usr/share/doc/libimgui-dev/examples/backends)
set(imgui_unpacked ${PROJECT_BINARY_DIR}/libimgui-dev)
set(imgui_places ${IMGUI_INCLUDE_DIR}/backends /${imgui_examples} ${imgui_unpacked}/${imgui_examples})
find_path(IMGUI_BACKENDS_DIR imgui_impl_glfw.cpp PATHS ${imgui_places} NO_DEFAULT_PATH)
if(NOT IMGUI_BACKENDS_DIR)
    message(STATUS "Dear ImGui's back ends are not installed; unpacking them from the package libimgui-dev")
    file(MAKE_DIRECTORY ${imgui_unpacked})
    execute_process(COMMAND sh -c "apt-get -qq download libimgui-dev && dpkg-deb --extract libimgui-dev_*.deb ."
        WORKING_DIRECTORY ${imgui_unpacked})
    find_path(IMGUI_BACKENDS_DIR imgui_impl_glfw.cpp PATHS ${imgui_places} NO_DEFAULT_PATH REQUIRED)
endif()

find_library(STB_LIBRARY NAMES libstb.a stb REQUIRED) # Debian's ImGui leaves its fonts to this.
add_library(sinew_imgui STATIC ${IMGUI_BACKENDS_DIR}/imgui_impl_glfw.cpp ${IMGUI_BACKENDS_DIR}/imgui_impl_opengl3.cpp)
target_include_directories(sinew_imgui SYSTEM PUBLIC ${IMGUI_INCLUDE_DIR} ${IMGUI_INCLUDE_DIR}/backends)
target_compile_definitions(sinew_imgui PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(sinew_imgui PUBLIC ${IMGUI_LIBRARY} ${STB_LIBRARY} glfw ${CMAKE_DL_LIBS})
set_target_properties(sinew_imgui PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
