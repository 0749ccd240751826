sinew_sources(sinew_core
    atlas.cpp avatar.cpp axes.cpp clips.cpp clips_only.cpp collapse.cpp conforming.cpp deviation.cpp finish.cpp
    hierarchy.cpp human_bones.cpp humanoid.cpp joint_reduction.cpp merging.cpp names.cpp placing.cpp rebinding.cpp
    rest_pose.cpp root.cpp seams.cpp simplify.cpp skins.cpp standard_skeleton.cpp
    texture_sampler.cpp textures.cpp workpiece.cpp)
target_sources(sinew_core PRIVATE stb_image.cpp)
