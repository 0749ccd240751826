# The creatures' motions are data files, which become string literals. "sinew motions" lists them in this order.
set(literals "")
foreach(name idle walk trot run gallop gallop_horse gallop_dog turn_left turn_right jump sit lie_down eat roar
        fly hover glide take_off land swim attack bite pounce claw charge sting rear hit death
        stand scull wing_beat hover_forward buzz buzz_forward two_leg_walk two_leg_run many_leg_walk scurry amble bound
        slither dart hop hop_fast perch stab collapse curl_up plummet)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.motion)
    file(READ ${name}.motion text)
    string(APPEND literals "{\"${name}\", R\"text(${text})text\"},\n")
endforeach()
file(CONFIGURE OUTPUT creature_set.inc CONTENT "@literals@" @ONLY)
set_source_files_properties(creature_set.cpp TARGET_DIRECTORY sinew_core
    PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

sinew_sources(sinew_core creature_set.cpp)
