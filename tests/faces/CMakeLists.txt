sinew_test(faces_test
    heads.cpp constraints_test.cpp face_keys_test.cpp face_motions_test.cpp face_rig_test.cpp vocabulary_test.cpp
    vrm_face_test.cpp)
target_link_libraries(faces_test PRIVATE sinew_test_bodies nlohmann_json::nlohmann_json)
