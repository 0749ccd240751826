# Builds WebAssembly, with the Emscripten and the libraries of scripts/web-prefix.
get_filename_component(sinew_scripts ${CMAKE_CURRENT_LIST_DIR}/../scripts ABSOLUTE)
execute_process(COMMAND ${sinew_scripts}/web-prefix --path
    OUTPUT_VARIABLE sinew_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(NOT IS_DIRECTORY ${sinew_prefix})
    message(FATAL_ERROR "The WebAssembly libraries are not built yet. Run scripts/web-prefix first.")
endif()

file(REAL_PATH ${sinew_prefix}/tools/bin/emcc sinew_emscripten)
get_filename_component(sinew_emscripten ${sinew_emscripten} DIRECTORY)
set(CMAKE_CROSSCOMPILING_EMULATOR ${sinew_prefix}/tools/bin/node)
list(APPEND CMAKE_FIND_ROOT_PATH ${sinew_prefix})
list(APPEND CMAKE_PREFIX_PATH ${sinew_prefix})
include(${sinew_emscripten}/cmake/Modules/Platform/Emscripten.cmake)

# There are no threads, since a page could only have them with special HTTP headers. SSE2 is for Eigen: Emscripten
# turns it into WebAssembly's own SIMD.
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -msse2 -fwasm-exceptions")
set(CMAKE_HAVE_LIBC_PTHREAD ON CACHE INTERNAL "The C library has stubs, so FindThreads need not add -pthread")

# Linking above -O1 runs wasm-opt, and conda-forge's is too old for the compiler. The code is optimised by then.
# The stack is as large as a Linux program's.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O1 -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB")
