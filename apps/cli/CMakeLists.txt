find_package(CLI11 REQUIRED)

add_executable(sinew arguments.cpp)
sinew_configure(sinew)
target_compile_definitions(sinew PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew PRIVATE Sinew::core CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

sinew_sources(sinew batch.cpp console.cpp loader.cpp main.cpp making.cpp motions.cpp)
sinew_sources(sinew report_page.cpp thumbnail.cpp)
if(WIN32)
    target_sources(sinew PRIVATE startup_windows.cpp sinew.rc)
    set_source_files_properties(sinew.rc PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/sinew.manifest)
    target_link_options(sinew PRIVATE $<$<BOOL:${MSVC}>:/MANIFEST:NO>) # sinew.rc holds it.
else()
    sinew_sources(sinew startup_unix.cpp)
endif()
sinew_sources(sinew info.cpp summary.cpp)

sinew_sources(sinew numbered_frames.cpp render.cpp)
target_link_libraries(sinew PRIVATE Sinew::render)

sinew_sources(sinew view.cpp)
target_link_libraries(sinew PRIVATE sinew_viewer)

sinew_sources(sinew plugins.cpp)
target_link_libraries(sinew PRIVATE Sinew::plugins)
