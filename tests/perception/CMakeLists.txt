sinew_test(perception_test network_test.cpp patches_test.cpp votes_test.cpp)
target_compile_definitions(perception_test PRIVATE TRAINER_ANSWER="${CMAKE_CURRENT_SOURCE_DIR}/trainer_answer.txt")
