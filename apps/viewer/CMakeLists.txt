include(${PROJECT_SOURCE_DIR}/cmake/imgui.cmake)

add_library(sinew_viewer STATIC)
sinew_configure(sinew_viewer)
target_include_directories(sinew_viewer PUBLIC . ..)
target_link_libraries(sinew_viewer
    PUBLIC Sinew::render Sinew::plugins
    PRIVATE sinew_imgui fmt::fmt Threads::Threads)
sinew_sources(sinew_viewer viewer.cpp)

add_subdirectory(state)
add_subdirectory(system)
add_subdirectory(interface)
