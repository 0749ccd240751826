sinew_sources(sinew_core read.cpp write.cpp)
