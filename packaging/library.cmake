# The headers and static libraries, for find_package(Sinew).
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Sinew)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sinew TYPE INCLUDE)
foreach(part core plugins render)
    if(TARGET sinew_${part})
        install(TARGETS sinew_${part} EXPORT ${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
        install(EXPORT ${part} NAMESPACE Sinew:: FILE Sinew-${part}.cmake DESTINATION ${config_folder})
    endif()
endforeach()

configure_file(SinewConfig.cmake.in SinewConfig.cmake @ONLY)
write_basic_package_version_file(SinewConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/SinewConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/SinewConfigVersion.cmake
    DESTINATION ${config_folder})
