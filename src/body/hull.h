// A few of a character's vertices that stand for a part of its surface when asking how far it reaches.
#pragma once

#include "body/frames.h"

#include <sinew/character.h>

namespace sinew {

struct HullPoint {
    glm::vec3 position{0.0F}; ///< In the body's pose.
    std::array<Index, 4> joints{};
    glm::vec4 weights{0.0F};
};

using Hull = std::vector<HullPoint>;

/// For each joint, the outermost of the vertices that follow it most. Specks are left out.
[[nodiscard]] std::vector<Hull> joint_hulls(const Scene& scene, const Body& body);
[[nodiscard]] const std::vector<Hull>& joint_hulls(const Character& character);

/// The sole and the rest of the foot. Without flesh, the heel and the ball of the skeleton.
[[nodiscard]] Hull foot_hull(const Body& body, const std::vector<Hull>& hulls, const Limb& leg);

/// The hand, without the far parts of what it holds.
[[nodiscard]] Hull hand_hull(const Body& body, const std::vector<Hull>& hulls, const Limb& arm);

/// The flesh of one chain's own joints.
[[nodiscard]] Hull chain_hull(const std::vector<Hull>& hulls, const Chain& chain);

[[nodiscard]] glm::vec3 place(const Body& body, const HullPoint& point, const Frame& frame);

/// The height of the lowest point in `frame`; infinite for an empty hull.
[[nodiscard]] float lowest_point(const Body& body, const Hull& hull, const Frame& frame);

/// From the ankle to the ball of the foot, in the body's pose.
[[nodiscard]] glm::vec3 ankle_to_ball(const Body& body, const Limb& leg);

} // namespace sinew
