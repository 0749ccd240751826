# The key poses are data files, which become string literals. The poses that they share come first.
set(literals "")
foreach(name poses idle walk run sprint walk_back strafe_left strafe_right
        run_back run_left run_right run_forward_left run_forward_right run_back_left run_back_right
        walk_start walk_stop run_start run_stop crouch sneak turn_left turn_right
        jump jump_start jump_loop jump_land fall fall_land roll dodge_left dodge_right dodge_back
        attack punch kick sword_swing hit death get_up
        guard guard_enter guard_exit block sword_combo_1 sword_combo_2 sword_combo_3 sword_combo_1_exit
        sword_combo_2_exit aim aim_up aim_down fire climb swim swim_idle carry carry_idle
        pick_up sit sit_idle stand_up wave cheer dance)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS set/${name}.motion)
    file(READ set/${name}.motion text)
    string(APPEND literals "{\"${name}\", R\"text(${text})text\"},\n")
endforeach()
file(CONFIGURE OUTPUT key_pose_set.inc CONTENT "@literals@" @ONLY)
set_source_files_properties(key_pose_text.cpp TARGET_DIRECTORY sinew_core
    PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

sinew_sources(sinew_core inbetweens.cpp key_pose_text.cpp mannequin.cpp manner.cpp)
add_subdirectory(creature_set)
