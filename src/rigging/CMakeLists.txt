add_subdirectory(weights)
add_subdirectory(fitting)
add_subdirectory(retargeting)
add_subdirectory(motions)
