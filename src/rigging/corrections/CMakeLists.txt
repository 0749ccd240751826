sinew_sources(sinew_core marker_file.cpp welded_surface.cpp weight_changes.cpp)
