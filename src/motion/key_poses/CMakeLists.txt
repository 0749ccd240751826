# The key poses are data files, which become string literals. The poses that they share come first.
set(literals "")
foreach(name poses idle walk run sprint walk_back strafe_left strafe_right crouch sneak turn_left turn_right
        jump jump_start jump_loop jump_land attack punch kick sword_swing hit death pick_up sit sit_idle stand_up
        wave cheer dance)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS set/${name}.motion)
    file(READ set/${name}.motion text)
    string(APPEND literals "{\"${name}\", R\"text(${text})text\"},\n")
endforeach()
file(CONFIGURE OUTPUT key_pose_set.inc CONTENT "@literals@" @ONLY)
set_source_files_properties(key_pose_text.cpp TARGET_DIRECTORY sinew_core
    PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

sinew_sources(sinew_core inbetweens.cpp key_pose_text.cpp mannequin.cpp manner.cpp)
add_subdirectory(creature_set)
