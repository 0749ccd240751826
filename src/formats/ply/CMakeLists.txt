sinew_sources(sinew_core model.cpp read.cpp rows.cpp write.cpp)
