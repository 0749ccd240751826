# The quick readers. scripts/engines runs Godot and Blender too.
if(NOT CMAKE_CROSSCOMPILING)
    foreach(reader three sharing vrm faces autodesk)
        add_test(NAME engines_${reader}
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare.py $<TARGET_FILE:sinew> ${PROJECT_BINARY_DIR}/samples ${reader})
        set_tests_properties(engines_${reader} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
    endforeach()
endif()
