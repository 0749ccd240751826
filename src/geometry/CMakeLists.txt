sinew_sources(sinew_core rotations.cpp)
