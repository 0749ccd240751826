sinew_sources(sinew_core patches.cpp quality.cpp winding.cpp)
