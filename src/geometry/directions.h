// Unit vectors.
#pragma once

#include <sinew/transform.h>

#include <cmath>

namespace sinew {

/// `vector` at unit length, or `fallback` where it has no usable direction.
[[nodiscard]] inline glm::vec3 unit_or(const glm::vec3& vector, const glm::vec3& fallback) {
    const double length = glm::length(glm::dvec3(vector));
    return length > 0 && std::isfinite(length) ? glm::vec3(glm::dvec3(vector) / length) : fallback;
}

/// Some unit vector at right angles to a unit vector.
[[nodiscard]] inline glm::vec3 perpendicular(const glm::vec3& unit) {
    return unit_or(glm::cross(unit, std::abs(unit.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0)), {1, 0, 0});
}

} // namespace sinew
