// The part of a surface that follows the head, and what is found in it.
#pragma once

#include "geometry/triangle_tree.h"

#include <optional>

namespace sinew::rigging::face {

/// The head's joint is the origin, the face looks along +Z, and the box has a diagonal of 1.
struct HeadSurface {
    Soup soup;
    Labels pieces;
    std::vector<std::vector<std::uint32_t>> triangles_of; ///< For each piece.
    std::vector<Bounds> boxes;                            ///< For each piece.
    Bounds box;
    bool upright = false; ///< Whether it is a person's, with a flat face.
};

/// A new joint, and its share of the head's weight at each of the surface's points.
struct FacePart {
    glm::vec3 position{0.0F};
    std::vector<float> shares{};
    bool is_rigid = false; ///< Whether it takes that share of every other joint's weight too.
};

/// The left and the right one, or none.
[[nodiscard]] std::vector<FacePart> find_eyeballs(const HeadSurface& head);

/// Nothing where the lips are joined, or only painted.
[[nodiscard]] std::optional<FacePart> find_lower_jaw(const HeadSurface& head);

} // namespace sinew::rigging::face
