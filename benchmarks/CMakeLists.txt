add_library(sinew_ratio STATIC ratio.cpp)
sinew_configure(sinew_ratio)
target_include_directories(sinew_ratio PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew_ratio PUBLIC Sinew::core fmt::fmt)

# A program that prints rows of the table that scripts/bench shows.
function(sinew_benchmark name)
    add_executable(${name} ${ARGN})
    sinew_configure(${name})
    target_link_libraries(${name} PRIVATE sinew_ratio)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE /CMakeLists.txt$ "")
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()
