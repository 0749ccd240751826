sinew_sources(sinew_core builtin_motions.cpp mannequin.cpp)
