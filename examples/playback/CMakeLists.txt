add_executable(playback playback.cpp)
target_link_libraries(playback PRIVATE Sinew::core)

if(TARGET samples)
    add_test(NAME playback_example COMMAND playback ${PROJECT_BINARY_DIR}/samples/hero.glb Walk Wave)
    set_tests_properties(playback_example PROPERTIES PASS_REGULAR_EXPRESSION "1.0 s: vertex 0 is at -?[0-9]")
endif()
