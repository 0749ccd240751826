sinew_sources(sinew_core bridges.cpp linkage.cpp mirrors.cpp polyline.cpp ridges.cpp volume.cpp
    rotations.cpp signals.cpp soup.cpp surface.cpp triangle_tree.cpp weld.cpp)
