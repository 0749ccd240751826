if(NOT TARGET Sinew::render)
    return()
endif()
find_package(GIF REQUIRED)

sinew_test(render_test
    backends_test.cpp camera_test.cpp command_test.cpp crowd_test.cpp film_test.cpp gif_test.cpp
    preview_test.cpp scenes.cpp skinning_test.cpp surfaces_test.cpp)
target_link_libraries(render_test PRIVATE Sinew::render GIF::GIF ${WEBPMUX_LIBRARY} ${WEBP_LIBRARY})
target_include_directories(render_test SYSTEM PRIVATE ${WEBP_INCLUDE_DIR})
add_dependencies(render_test sinew)
