sinew_sources(sinew_core
    anatomy.cpp axis.cpp baking.cpp body.cpp character.cpp course.cpp dress.cpp flesh.cpp frames.cpp gathering.cpp hull.cpp
    joint_names.cpp labelling.cpp limbs.cpp own_names.cpp reaching.cpp reading.cpp roles.cpp seen_limbs.cpp skeleton.cpp
    orientation.cpp thumbs.cpp accessory_bones.cpp twins.cpp)
