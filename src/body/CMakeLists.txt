sinew_sources(sinew_core
    anatomy.cpp axis.cpp baking.cpp body.cpp character.cpp course.cpp dress.cpp flesh.cpp frames.cpp gathering.cpp hull.cpp
    joint_names.cpp labelling.cpp limbs.cpp own_names.cpp reaching.cpp reading.cpp roles.cpp seen_limbs.cpp skeleton.cpp
    orientation.cpp thumbs.cpp accessory_bones.cpp twins.cpp)
sinew_simd_sources(sinew_core prepared_hull.cpp)
if(NOT MSVC)
    set_source_files_properties(prepared_hull.cpp TARGET_DIRECTORY sinew_core PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
endif()
