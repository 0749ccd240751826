add_subdirectory(retargeting)
add_subdirectory(key_poses)
add_subdirectory(gaits)
sinew_sources(sinew_core named_motions.cpp)
