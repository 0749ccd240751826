target_link_libraries(sinew_render PRIVATE d3d11 dxgi $<IF:$<BOOL:${MINGW}>,d3dcompiler_47,d3dcompiler>)
sinew_sources(sinew_render device.cpp resources.cpp states.cpp)
