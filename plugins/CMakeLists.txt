# A library that sees plugin.h, links nothing of Sinew's, and is written to `folder` under `name`.
function(sinew_plugin target folder name)
    add_library(${target} MODULE)
    sinew_configure(${target})
    sinew_sources(${target} ${ARGN})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)
    if(MINGW AND "${ARGN}" MATCHES "\\.cpp")
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/plugins/free_runtime.cpp)
    elseif(NOT WIN32)
        target_link_options(${target} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/plugins/exports.map)
    endif()
endfunction()

set(folder ${PROJECT_BINARY_DIR}/bin/plugins)
add_custom_target(sinew_shipped_plugins)

sinew_plugin(plugin_c_header ${folder} c-header c_header/c_header.cpp)

sinew_plugin(plugin_look_at ${folder} look-at look_at/look_at.cpp)
target_link_libraries(plugin_look_at PRIVATE glm::glm)

sinew_plugin(plugin_mesh_tools ${folder} mesh-tools mesh_tools/mesh_tools.cpp mesh_tools/smooth_weights.cpp)
target_link_libraries(plugin_mesh_tools PRIVATE meshoptimizer::meshoptimizer)

set(shipped plugin_c_header plugin_look_at plugin_mesh_tools)

# Assimp's own package file also asks for the headers of all that Assimp links.
find_path(ASSIMP_INCLUDE_DIR assimp/Importer.hpp)
find_library(ASSIMP_LIBRARY assimp)
if(ASSIMP_INCLUDE_DIR AND ASSIMP_LIBRARY)
    sinew_plugin(plugin_assimp ${folder} assimp assimp/importer.cpp assimp/child_process.cpp)
    list(APPEND shipped plugin_assimp)

    add_executable(assimp-reader
        assimp/reader.cpp assimp/iqm.cpp assimp/materials.cpp assimp/mending.cpp assimp/meshes.cpp assimp/nodes.cpp)
    sinew_configure(assimp-reader)
    set_target_properties(assimp-reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder} UNITY_BUILD_MODE BATCH)
    target_include_directories(assimp-reader PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_include_directories(assimp-reader SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
    target_link_libraries(assimp-reader PRIVATE ${ASSIMP_LIBRARY})
    add_dependencies(plugin_assimp assimp-reader)
else()
    message(STATUS "Assimp was not found, so its plugin is left out")
endif()

foreach(plugin IN LISTS shipped)
    target_compile_definitions(${plugin} PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
    add_dependencies(sinew_shipped_plugins ${plugin})
endforeach()
