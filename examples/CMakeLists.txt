add_subdirectory(playback)
add_subdirectory(plugin)
