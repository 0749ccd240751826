find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)

target_link_libraries(sinew_render PRIVATE PkgConfig::epoxy)
sinew_sources(sinew_render context.cpp device.cpp resources.cpp)
