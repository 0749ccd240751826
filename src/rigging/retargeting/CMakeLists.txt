sinew_sources(sinew_core
    alignment.cpp contacts.cpp copying.cpp joint_map_file.cpp matching.cpp performance.cpp planting.cpp retarget.cpp runs.cpp
    timing.cpp transfer.cpp)
