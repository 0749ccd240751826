# The binding is plain C++, so other builds with tests can compile and lint it too.
add_library(sinew_web_binding OBJECT EXCLUDE_FROM_ALL binding.cpp)
sinew_configure(sinew_web_binding)
target_link_libraries(sinew_web_binding PUBLIC Sinew::core PRIVATE nlohmann_json::nlohmann_json)
if(NOT EMSCRIPTEN)
    return()
endif()

set_target_properties(sinew_core PROPERTIES POSITION_INDEPENDENT_CODE OFF) # It would cost size and speed here.

# Parsing these for each unit would take a third of the build.
target_precompile_headers(sinew_core PRIVATE <algorithm> <array> <filesystem> <functional> <map> <numeric> <optional>
    <set> <span> <string> <unordered_map> <vector> <fmt/format.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp>)
target_compile_options(sinew_core PRIVATE "SHELL:-Xclang -fno-pch-timestamp") # For ccache.
set_source_files_properties(../src/scene/stb_image.cpp TARGET_DIRECTORY sinew_core PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# What scripts/web takes from here: wasm/core.js, wasm/core.wasm, and the samples.
add_executable(sinew_web)
target_link_libraries(sinew_web PRIVATE sinew_web_binding)
set_target_properties(sinew_web PROPERTIES OUTPUT_NAME core RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/wasm
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/imports.js)
target_link_options(sinew_web PRIVATE
    --no-entry -sEXPORT_ES6 -sENVIRONMENT=web,worker -sDYNAMIC_EXECUTION=0 -Wl,--strip-all
    --js-library=${CMAKE_CURRENT_SOURCE_DIR}/imports.js
    -sEXPORTED_FUNCTIONS=_sinew_input,_sinew_output,_sinew_call,_sinew_release,_malloc,_free
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString,stringToNewUTF8)

add_subdirectory(../samples ${PROJECT_BINARY_DIR}/samples)
add_custom_target(web DEPENDS sinew_web samples)
