sinew_sources(sinew_core load_save.cpp table.cpp user_motions.cpp)
