# A .deb, or for Windows a zip, of the command.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};command;/")
set(CPACK_PACKAGE_NAME sinew)
set(CPACK_PACKAGE_VENDOR "The Sinew authors")
set(CPACK_PACKAGE_CONTACT "The Sinew authors")
set(CPACK_PACKAGE_DESCRIPTION "Sinew gives a bare mesh a skeleton and skin weights and plays any motion on it.
It opens OBJ, FBX, glTF, BVH, PLY and STL, and has a viewer and plugins.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

if(WIN32)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_PACKAGE_FILE_NAME sinew-${PROJECT_VERSION}-windows)
else()
    set(CPACK_GENERATOR DEB)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1") # These are loaded at run time.
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg) # For MP4.
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri, fontconfig, fonts-dejavu-core")
endif()

include(CPack)
