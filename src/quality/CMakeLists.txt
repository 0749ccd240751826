sinew_sources(sinew_core footing.cpp patches.cpp quality.cpp)
