if(NOT TARGET sinew_viewer)
    return()
endif()

sinew_test(viewer_test session_test.cpp state_test.cpp workbench_test.cpp ../../rigging/fitting/figures.cpp)
add_dependencies(viewer_test sinew)
target_link_libraries(viewer_test PRIVATE sinew_viewer)
if(TARGET sinew_python AND NOT WIN32)
    add_dependencies(viewer_test sinew_python)
    target_compile_definitions(viewer_test
        PRIVATE "SINEW_PYTHON=\"PYTHONPATH='${PROJECT_BINARY_DIR}/python' '${SINEW_PYTHON_PROGRAM}'\"")
endif()

add_test(NAME viewer_end_to_end
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end $<TARGET_FILE:sinew_samples> $<TARGET_FILE:sinew>
            ${CMAKE_CROSSCOMPILING_EMULATOR})
set_tests_properties(viewer_end_to_end PROPERTIES TIMEOUT 1200 RUN_SERIAL ON)
