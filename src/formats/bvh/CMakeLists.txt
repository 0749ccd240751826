sinew_sources(sinew_core read.cpp take.cpp write.cpp)
