sinew_sources(sinew_core read.cpp user_motions.cpp)
