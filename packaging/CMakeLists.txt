# What `cmake --install` copies, as the components `library` and `command`, and the packages that CPack makes.
include(GNUInstallDirs)

include(library.cmake)
if(SINEW_APPS)
    include(command.cmake)
    include(notices.cmake)
    include(packages.cmake)
endif()
