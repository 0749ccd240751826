set(folder ${CMAKE_CURRENT_BINARY_DIR}/libraries)

# glibc counts the freed blocks in its per-thread caches as in use, which would pass for a leak.
sinew_test(plugins_test fixture.cpp host_test.cpp job_test.cpp shipped_test.cpp
    ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
target_link_libraries(plugins_test PRIVATE Sinew::plugins)
target_compile_definitions(plugins_test PRIVATE
    TEST_LIBRARIES="${folder}" SHIPPED_PLUGINS="${PROJECT_BINARY_DIR}/bin/plugins" EXAMPLE_PLUGIN="$<TARGET_FILE:grow>")
add_dependencies(plugins_test sinew sinew_shipped_plugins grow)
target_compile_definitions(plugins_test PRIVATE ASSIMP_IS_BUILT=$<TARGET_EXISTS:plugin_assimp>)
if(NOT CMAKE_CROSSCOMPILING)
    target_compile_definitions(plugins_test PRIVATE C_COMPILER="${CMAKE_C_COMPILER}")
endif()

# probe.c, built once for each way that a plugin can behave.
function(add_probe name)
    sinew_plugin(probe_${name} ${folder} ${name} probe.c)
    target_compile_definitions(probe_${name} PRIVATE ${ARGN})
    add_dependencies(plugins_test probe_${name})
endfunction()

add_probe(probe NAME="probe")
add_probe(second NAME="second")
add_probe(rebuilt NAME="probe" VERSION="2")
add_probe(wrong_magic NAME="wrong_magic" MAGIC=7)
add_probe(other_interface NAME="other_interface" INTERFACE=99)
add_probe(failing_init NAME="failing_init" FAIL_INIT)
add_probe(failing_setup NAME="failing_setup" FAIL_SETUP)
add_probe(bad_variable NAME="bad_variable" BAD_VARIABLE)
add_probe(no_exit NAME="no_exit" NO_EXIT)
add_probe(dependent NAME="dependent" DEPENDENT)

add_library(sibling SHARED sibling.c)
set_target_properties(sibling PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder})
target_link_libraries(probe_dependent PRIVATE sibling)
set_target_properties(probe_dependent PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_include_directories(sibling PRIVATE ${PROJECT_SOURCE_DIR}/include)
