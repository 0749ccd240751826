if(TARGET samples AND SINEW_PYTHON_PROGRAM)
    add_test(NAME manual_end_to_end
        COMMAND ${SINEW_PYTHON_PROGRAM} -B ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py ${PROJECT_BINARY_DIR})
    set_tests_properties(manual_end_to_end PROPERTIES TIMEOUT 900 COST 100)
endif()
