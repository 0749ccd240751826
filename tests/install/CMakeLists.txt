# A program that links a sanitized library would need the same flags.
if(NOT SINEW_INSTALL OR NOT SINEW_APPS OR NOT CMAKE_HOST_UNIX OR CMAKE_CXX_FLAGS_RELEASE MATCHES fsanitize)
    return()
endif()

add_test(NAME package_end_to_end
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package ${PROJECT_BINARY_DIR} $<TARGET_FILE:sinew_samples>
            ${CMAKE_CROSSCOMPILING_EMULATOR})
if(NOT CMAKE_CROSSCOMPILING)
    add_test(NAME find_package_end_to_end
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/find_package ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    add_test(NAME readme_end_to_end
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/readme ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    add_test(NAME fetch_content_end_to_end
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fetch_content ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(fetch_content_end_to_end PROPERTIES LABELS long)
endif()
