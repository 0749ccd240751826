// The bones, parents and rest rotations that all humanoids share once they are finished for an engine.
#pragma once

#include "finishing/human_bones.h"
#include "finishing/workpiece.h"

namespace sinew::finishing {

enum class BoneKind {
    root,
    human, ///< One of `human_bones`.
    link,  ///< It lies between two of those, as a metacarpal does.
    twist, ///< It lies along a limb's bone, and takes a share of the roll.
    goal,  ///< An IK bone, which goes where a hand or a foot does.
};

struct StandardBone {
    std::string key{};    ///< A human bone's role, and any other's name.
    std::string parent{}; ///< By its key.
    BoneKind kind = BoneKind::human;
    glm::quat axes = unturned; ///< At rest, in the scene's space.
    std::string target{};      ///< A link, a twist bone or a goal lies on the way from its parent to this bone,
    float share = 0;           ///< so far along.
    Index node = none;
};

struct StandardSkeleton {
    std::vector<StandardBone> bones{}; ///< Parents first.
    glm::vec3 arm{0.0F};               ///< The way that the left arm points.

    [[nodiscard]] const StandardBone& operator[](std::string_view key) const;
};

/// Unreal's mannequin for Unreal's names, and Godot's profile for any others. Its human bones have the nodes with their
/// roles, and its twist bones and goals those with their names.
[[nodiscard]] StandardSkeleton standard_skeleton(const Scene& scene, JointNames names, RestPose rest);

/// Whether an earlier finishing has put the scene in this skeleton's rest pose.
[[nodiscard]] bool rests_as(const Scene& scene, const StandardSkeleton& skeleton);

/// Whether these bones rest as those of any standard skeleton do.
[[nodiscard]] bool has_standard_axes(const Scene& scene, const std::vector<HumanBone>& bones);

/// Adds the bones that are missing, hangs each directly from its parent, and gives it its axes. The scene has roles,
/// and is in the rest pose.
void conform(Workpiece& work, StandardSkeleton skeleton);

/// Keys each weightless twist bone and goal, in the clips that do not move it rightly yet.
void key_driven_bones(Scene& scene, const StandardSkeleton& skeleton);

} // namespace sinew::finishing
