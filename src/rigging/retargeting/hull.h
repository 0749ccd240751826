// A few of a character's vertices that stand for a part of its surface when asking how low it reaches.
#pragma once

#include "figure.h"

namespace sinew::retargeting {

struct HullPoint {
    glm::vec3 position{0.0F}; ///< In the figure's pose.
    std::array<Index, 4> joints{};
    glm::vec4 weights{0.0F};
};

using Hull = std::vector<HullPoint>;

/// For each joint, the outermost of the vertices that follow it most.
[[nodiscard]] std::vector<Hull> joint_hulls(const Scene& scene, const Figure& figure);

/// The sole and the rest of the foot. Without flesh, the heel and the ball of the skeleton.
[[nodiscard]] Hull foot_hull(const Figure& figure, const std::vector<Hull>& hulls, const Limb& leg);

/// The hand, without the far parts of what it holds.
[[nodiscard]] Hull hand_hull(const Figure& figure, const std::vector<Hull>& hulls, const Limb& arm);

/// The hips, the back and the head.
[[nodiscard]] Hull trunk_hull(const Figure& figure, const std::vector<Hull>& hulls);

/// The height of the lowest point in `frame`; infinite for an empty hull.
[[nodiscard]] float lowest_point(const Figure& figure, const Hull& hull, const Frame& frame);

} // namespace sinew::retargeting
