// Rigid links on ball joints, each pulled by springs towards goals for its points: the pose with the least squared
// distance. One step costs a constant time a link, as in Featherstone's articulated-body method (1983).
#pragma once

#include "geometry/rotations.h"

#include <glm/mat4x4.hpp>
#include <span>

namespace sinew {

struct Link {
    std::ptrdiff_t parent = -1; ///< An earlier link. The first has none, and is free.
    glm::vec3 offset{0.0F};     ///< From the parent's joint to its own, before the parent is turned.
    /// Weighted sums over its points `p`, which are measured from its joint, and their goals `g`, each with a fourth
    /// coordinate of 1: of the outer products of `p` with `p`, and of `g` with `p`.
    glm::mat4 shape{0.0F};
    glm::mat4 pull{0.0F};

    glm::quat turn = unturned;
    glm::vec3 position{0.0F};
};

[[nodiscard]] inline float trace(const glm::mat3& matrix) {
    return matrix[0][0] + matrix[1][1] + matrix[2][2];
}

/// Improves each link's turn, and the first one's position, by Gauss-Newton steps. The other positions follow.
void relax(std::span<Link> links, int steps);

} // namespace sinew
