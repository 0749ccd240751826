// The hero's proportions, which its skeleton and its surface share. Limbs are given for the left side, at +X.
#pragma once

#include "shapes.h"

#include <sinew/scene.h>

namespace sinew::samples::figure {

inline const glm::vec3 skull_centre{0, 1.54F, 0};
inline const glm::vec3 skull_radii{0.122F, 0.125F, 0.128F};

inline const glm::vec3 hip{0.082F, 0.84F, 0};
inline const glm::vec3 knee{0.102F, 0.475F, 0.014F};
inline const glm::vec3 ankle{0.118F, 0.095F, -0.012F};

/// The arm's own space: +X runs from the shoulder to the fingers, +Y is the back of the hand, +Z the thumb's side.
inline const Transform arm{.translation = {0.158F, 1.258F, -0.01F},
                           .rotation = glm::angleAxis(glm::radians(-42.0F), glm::vec3(0, 0, 1))};
inline const glm::vec3 elbow{0.238F, 0, -0.012F};
inline const glm::vec3 wrist{0.445F, 0, 0.01F};

struct Finger {
    const char* name;
    std::vector<Knot> knots; ///< Three joints and the tip, in the arm's space.
};

[[nodiscard]] std::vector<Finger> fingers();

/// Nodes and a skin, with the joint names that engines map by themselves.
[[nodiscard]] Scene skeleton();

} // namespace sinew::samples::figure
