sinew_sources(sinew_core rotations.cpp signals.cpp soup.cpp surface.cpp triangle_tree.cpp weld.cpp)
