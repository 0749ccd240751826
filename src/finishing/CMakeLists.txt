sinew_sources(sinew_core
    avatar.cpp clips.cpp collapse.cpp finish.cpp hierarchy.cpp humanoid.cpp names.cpp placing.cpp rebinding.cpp
    rest_pose.cpp root.cpp seams.cpp simplify.cpp skins.cpp textures.cpp)
target_sources(sinew_core PRIVATE stb_image.cpp)
