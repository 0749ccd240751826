sinew_sources(sinew_core
    alignment.cpp capture_faults.cpp clearance.cpp contacts.cpp copying.cpp end_poses.cpp following.cpp
    joint_map_file.cpp matching.cpp performance.cpp planting.cpp resting.cpp retarget.cpp
    chain_mapping.cpp scaling.cpp shells.cpp same_shape.cpp touches.cpp transfer.cpp)
