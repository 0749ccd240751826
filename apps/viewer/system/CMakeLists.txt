# The window, its graphics device, and the system's fonts.
sinew_sources(sinew_viewer input_queue.cpp window.cpp)
if(WIN32)
    target_sources(sinew_viewer PRIVATE display_d3d11.cpp system_fonts_windows.cpp)
else()
    target_sources(sinew_viewer PRIVATE display_opengl.cpp system_fonts_unix.cpp)
    target_link_libraries(sinew_viewer PRIVATE PkgConfig::epoxy)
endif()
