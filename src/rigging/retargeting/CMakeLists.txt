sinew_sources(sinew_core
    alignment.cpp anatomy.cpp baking.cpp chain.cpp contacts.cpp figure.cpp frames.cpp hull.cpp
    joint_map_file.cpp joint_names.cpp limb_solver.cpp limbs_by_name.cpp limbs_by_shape.cpp
    performance.cpp planting.cpp retarget.cpp signals.cpp skeleton.cpp transfer.cpp)
