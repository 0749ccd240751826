if(NOT TARGET samples OR NOT UNIX)
    return()
endif()

add_test(NAME threads_end_to_end COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end ${PROJECT_BINARY_DIR})

# What the preset `threads` builds, and runs under the thread sanitizer.
add_custom_target(threaded_tests)
add_dependencies(threaded_tests sinew samples animation_test platform_test viewer_test)
