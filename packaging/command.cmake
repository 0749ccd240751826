# The program, which looks for its plugins beside itself, and all that a desktop or a shell wants with it.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)

if(WIN32)
    set(home ${CMAKE_INSTALL_BINDIR})
    set(documents doc)
else()
    set(home ${CMAKE_INSTALL_LIBEXECDIR}/sinew)
    set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/sinew)
endif()

get_target_property(plugins sinew_shipped_plugins MANUALLY_ADDED_DEPENDENCIES)
install(TARGETS sinew DESTINATION ${home})
install(TARGETS ${plugins} DESTINATION ${home}/plugins)
if(TARGET assimp-reader)
    install(TARGETS assimp-reader DESTINATION ${home}/plugins)
endif()

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${documents})
if(TARGET samples)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/samples/ DESTINATION ${CMAKE_INSTALL_DATADIR}/sinew/samples
        FILES_MATCHING REGEX "\\.(glb|obj|mtl|png)$" PATTERN CMakeFiles EXCLUDE)
endif()

if(WIN32)
    if(MSVC) # vcpkg puts the DLLs that the program needs beside it.
        install(DIRECTORY $<TARGET_FILE_DIR:sinew>/ DESTINATION ${home} FILES_MATCHING PATTERN *.dll)
    endif()
    return()
endif()

file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/sinew/sinew)
file(CREATE_LINK ${from_bin} ${CMAKE_CURRENT_BINARY_DIR}/sinew SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sinew TYPE BIN)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents} RENAME copyright)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME sinew)
install(FILES sinew.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES sinew.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)

if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT sinew.1.gz
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual $<TARGET_FILE:sinew> sinew.1.gz
        DEPENDS sinew manual
        COMMENT "Writing the manual page")
    add_custom_target(sinew_manual ALL DEPENDS sinew.1.gz)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sinew.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
