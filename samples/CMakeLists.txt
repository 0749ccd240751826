# The sample models are generated, into samples/ of the build folder. For Windows, only the tests need them.
if(CMAKE_CROSSCOMPILING AND NOT SINEW_TESTS AND NOT EMSCRIPTEN)
    return()
endif()

add_executable(sinew_samples)
sinew_configure(sinew_samples)
sinew_sources(sinew_samples
    body.cpp chest.cpp clothes.cpp creatures.cpp face.cpp figure.cpp hero.cpp main.cpp outfit.cpp painting.cpp shapes.cpp
    solids.cpp surface_nets.cpp textures.cpp)
target_link_libraries(sinew_samples PRIVATE Sinew::core meshoptimizer::meshoptimizer)
set_target_properties(sinew_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(EMSCRIPTEN) # Node.js runs it, with the real file system.
    target_link_options(sinew_samples PRIVATE -sNODERAWFS)
elseif(CMAKE_CROSSCOMPILING)
    return()
endif()

add_custom_command(OUTPUT hero.glb hero.obj prop.obj fox.obj dragon.obj ant.obj sword.glb skirt.glb cape.glb
    COMMAND sinew_samples ${CMAKE_CURRENT_BINARY_DIR}
    DEPENDS sinew_samples
    COMMENT "Generating the samples")
add_custom_target(samples ALL DEPENDS hero.glb hero.obj prop.obj fox.obj dragon.obj ant.obj sword.glb skirt.glb cape.glb)

add_executable(sinew_lineup lineup.cpp)
sinew_configure(sinew_lineup)
target_link_libraries(sinew_lineup PRIVATE Sinew::core)
set_target_properties(sinew_lineup PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
