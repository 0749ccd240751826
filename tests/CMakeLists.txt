find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)

# A test program for the current folder, which may also use the library's private headers:
# sinew_test(NAME FILE... [ENVIRONMENT NAME=VALUE]). CTest lists each of its tests as NAME.Suite.Test.
function(sinew_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" ENVIRONMENT "")
    add_executable(${name})
    sinew_configure(${name})
    sinew_sources(${name} ${test_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE sinew_test_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    if(NOT MSVC)
        target_compile_options(${name} PRIVATE -O0) # Tests take longer to optimise than to run.
    endif()
    set(properties TIMEOUT 600)
    if(test_ENVIRONMENT)
        list(APPEND properties ENVIRONMENT ${test_ENVIRONMENT})
    endif()
    if(CMAKE_CROSSCOMPILING) # Starting a program under Wine takes longer than most tests, so there it is one entry.
        add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
        set_tests_properties(${name} PROPERTIES ${properties})
    else()
        gtest_discover_tests(${name} TEST_PREFIX ${name}. NO_PRETTY_VALUES
            DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ${properties})
    endif()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
list(TRANSFORM folders REPLACE /CMakeLists.txt$ "")
list(FILTER folders EXCLUDE REGEX /support$)
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()
