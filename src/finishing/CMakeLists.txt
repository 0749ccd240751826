sinew_sources(sinew_core
    avatar.cpp axes.cpp clips.cpp collapse.cpp deviation.cpp finish.cpp hierarchy.cpp human_bones.cpp humanoid.cpp
    names.cpp placing.cpp rebinding.cpp rest_pose.cpp root.cpp seams.cpp simplify.cpp skins.cpp textures.cpp
    workpiece.cpp)
target_sources(sinew_core PRIVATE stb_image.cpp)
