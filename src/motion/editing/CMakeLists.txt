sinew_sources(sinew_core analysis.cpp editor.cpp events.cpp footwork.cpp layers.cpp springs.cpp timing.cpp)
