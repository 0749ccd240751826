if(NOT CMAKE_CROSSCOMPILING)
    set(run ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:sinew>)
    add_test(NAME validator_samples COMMAND ${run} samples ${PROJECT_BINARY_DIR}/samples)
    add_test(NAME validator_kept COMMAND ${run} kept ${PROJECT_SOURCE_DIR}/tests/formats/gltf/models)
    add_test(NAME validator_real_files COMMAND ${run} corpus ${PROJECT_SOURCE_DIR}/../shared/wild/files)
    add_test(NAME validator_corpus COMMAND ${run} corpus ${PROJECT_SOURCE_DIR}/../shared/corpus)
    set_tests_properties(validator_samples validator_kept validator_real_files validator_corpus
        PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endif()
