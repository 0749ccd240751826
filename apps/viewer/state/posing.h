// What the user adds to the pose by hand. It is for looking, and never changes the scene.
#pragma once

#include <sinew/anatomy.h>
#include <sinew/animation.h>

#include <map>

namespace sinew::viewer {

struct Posing {
    std::map<Index, glm::vec3> turns{};  ///< By node: radians about its own X, then Y, then Z.
    std::map<Index, glm::vec3> shifts{}; ///< By node: a step in its parent's space.
    std::map<std::pair<Index, std::size_t>, float>
        morphs{}; ///< By node and target: a weight that overrides the clip's.
    bool test_pose = false;
    float test_angle = 0.6F; ///< Radians.
};

/// For each node, the axis in its own space about which the test pose bends it, times its share of the angle.
[[nodiscard]] std::vector<glm::vec3> test_bends(const Scene& scene, std::span<const JointChain> chains);

void apply_posing(const Posing& posing, std::span<const glm::vec3> bends, Pose& pose);

} // namespace sinew::viewer
