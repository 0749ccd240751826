sinew_test(finishing_test
    characters.cpp random_rigs.cpp avatar_test.cpp clips_only_test.cpp clips_test.cpp engines_test.cpp
    joint_reduction_test.cpp merging_test.cpp pose_test.cpp property_test.cpp root_test.cpp seams_test.cpp
    sizes_test.cpp standard_skeleton_test.cpp)
target_sources(finishing_test PRIVATE ../motion/retargeting/bodies.cpp ../motion/retargeting/creatures.cpp)
target_link_libraries(finishing_test PRIVATE nlohmann_json::nlohmann_json)
