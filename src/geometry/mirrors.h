// The planes about which a solid is nearly symmetric.
#pragma once

#include "geometry/volume.h"

namespace sinew {

struct MirrorPlane {
    glm::vec3 normal{1.0F, 0.0F, 0.0F};
    float offset = 0;
    float overlap = 0; ///< The share of the solid whose image lies about as deep. Its thick parts count most.

    [[nodiscard]] float side(const glm::vec3& point) const { return glm::dot(normal, point) - offset; }
    [[nodiscard]] glm::vec3 onto(const glm::vec3& point) const { return point - normal * side(point); }
    [[nodiscard]] glm::vec3 image(const glm::vec3& point) const { return point - normal * (2 * side(point)); }
};

/// The best plane across each axis of the grid, and then up to `slanting` that hold the Y axis and as many in any
/// direction, each better than the earlier ones near it.
[[nodiscard]] std::vector<MirrorPlane> find_mirrors(const Volume& volume, std::size_t slanting);

} // namespace sinew
