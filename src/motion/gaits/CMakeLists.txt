sinew_sources(sinew_core actions.cpp creature.cpp footing.cpp gaits.cpp legs.cpp posture.cpp strides.cpp waves.cpp)
