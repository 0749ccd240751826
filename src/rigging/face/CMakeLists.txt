sinew_sources(sinew_core eyeballs.cpp face_rig.cpp lips.cpp)
