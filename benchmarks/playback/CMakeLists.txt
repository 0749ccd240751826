sinew_benchmark(playback_benchmark main.cpp sampling.cpp skinning.cpp)
