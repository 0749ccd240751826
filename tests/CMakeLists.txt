find_package(GTest REQUIRED)

add_subdirectory(support)

# A test program for the current folder, which may also use the library's private headers.
function(sinew_test name)
    add_executable(${name})
    sinew_configure(${name})
    sinew_sources(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE sinew_test_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    if(NOT MSVC)
        target_compile_options(${name} PRIVATE -O0) # Tests take longer to optimise than to run.
    endif()
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
list(TRANSFORM folders REPLACE /CMakeLists.txt$ "")
list(FILTER folders EXCLUDE REGEX /support$)
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()
