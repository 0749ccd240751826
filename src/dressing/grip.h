// Where a hand holds a handle, and how its fingers close round one.
#pragma once

#include "dressing/figure.h"

namespace sinew::dressing {

/// In the body's pose and space. The three directions are of unit length, and at right angles.
struct Grip {
    Index hand = none; ///< The joint that carries it.
    glm::vec3 centre{0.0F};
    glm::vec3 along{0.0F};     ///< From the wrist to the knuckles.
    glm::vec3 thumbward{0.0F}; ///< Across the knuckles.
    glm::vec3 palmward{0.0F};
    float hand_length = 0;
};

[[nodiscard]] Grip find_grip(const Figure& figure, const Chain& arm);

/// +Y runs along the handle and out on the thumb's side, and +Z is where the knuckles point.
[[nodiscard]] glm::quat handle_axes(const Grip& grip);

struct NodeRotation {
    Index node = none;
    glm::quat local = unturned;
};

/// The rotations that close the hand's fingers round a prop, given points of its surface in the body's space.
[[nodiscard]] std::vector<NodeRotation> close_fingers(const Scene& scene, const Figure& figure, const Grip& grip,
                                                      std::span<const glm::vec3> prop);

/// `turn`, which is in the space that `node` leads to, as a rotation to follow the node's own.
[[nodiscard]] glm::quat in_node_space(const Affine& node, const glm::quat& turn);

} // namespace sinew::dressing
