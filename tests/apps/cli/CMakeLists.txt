sinew_test(cli_test batch_test.cpp convert_test.cpp finish_test.cpp own_files_test.cpp)
target_sources(cli_test PRIVATE
    ../../finishing/characters.cpp ../../motion/retargeting/bodies.cpp ../../motion/retargeting/creatures.cpp)
add_dependencies(cli_test sinew)

sinew_test(character_commands_test animate_test.cpp checking_test.cpp motions_test.cpp)
target_sources(character_commands_test PRIVATE rig_test.cpp ../../rigging/fitting/figures.cpp)
target_link_libraries(character_commands_test PRIVATE sinew_test_bodies)
add_dependencies(character_commands_test sinew)

# glibc keeps the path of a locale for ever, which the leak sanitizer would report.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS_RELEASE MATCHES fsanitize)
    sinew_sources(cli_test locale_test.cpp)
endif()

if(TARGET samples AND UNIX)
    add_test(NAME hazards_end_to_end COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hazards ${PROJECT_BINARY_DIR})
    add_test(NAME several_machines_end_to_end
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/several_machines ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endif()

if(WIN32 AND CMAKE_CROSSCOMPILING)
    add_test(NAME windows_end_to_end
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/windows ${PROJECT_BINARY_DIR} $<TARGET_FILE:sinew_samples>
                ${CMAKE_CROSSCOMPILING_EMULATOR})
endif()
