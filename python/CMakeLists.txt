# Makes the package sinew in this build folder, from which it can be imported.
if(SINEW_TESTS OR SINEW_PYTHON STREQUAL REQUIRED)
    set(wanted REQUIRED)
else()
    set(wanted QUIET)
endif()
find_package(Python 3.10 ${wanted} COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
    find_package(pybind11 2.10 ${wanted} CONFIG)
endif()
if(NOT pybind11_FOUND)
    message(STATUS "The Python module is left out, as it needs Python's headers and pybind11")
    return()
endif()
set(SINEW_PYTHON_PROGRAM ${Python_EXECUTABLE} PARENT_SCOPE)

Python_add_library(sinew_python MODULE WITH_SOABI)
sinew_configure(sinew_python)
sinew_sources(sinew_python long_call.cpp module.cpp values.cpp)
target_link_libraries(sinew_python PRIVATE Sinew::render pybind11::headers)
set_target_properties(sinew_python PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/sinew> CXX_VISIBILITY_PRESET hidden)
if(CMAKE_SYSTEM_NAME STREQUAL Linux) # Or its symbols could meet another module's.
    target_link_options(sinew_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

foreach(file __init__.py _calls.py _data.py _native.pyi py.typed)
    configure_file(sinew/${file} sinew/${file} COPYONLY)
endforeach()
