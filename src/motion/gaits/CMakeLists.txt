sinew_sources(sinew_core creature.cpp footing.cpp footwork.cpp gaits.cpp legs.cpp posture.cpp score.cpp stand_in.cpp
    standing.cpp tail_swing.cpp traits.cpp)
