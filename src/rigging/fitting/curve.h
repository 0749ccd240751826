// Lines through a volume, as points about one cell apart.
#pragma once

#include <sinew/transform.h>

#include <vector>

namespace sinew::fitting {

/// Never empty. A position along it is an index, which may have a fraction.
using Curve = std::vector<glm::vec3>;

[[nodiscard]] inline float last_position(const Curve& curve) {
    return static_cast<float>(curve.size() - 1);
}

/// `position` clamps.
[[nodiscard]] glm::vec3 point_at(const Curve& curve, float position);

/// The unit direction of the chord between two positions.
[[nodiscard]] glm::vec3 chord(const Curve& curve, float from, float to);

/// Averages each point but the two ends with its neighbours, `passes` times.
void smooth(Curve& curve, int passes);

/// The same line with its points one cell apart, so that a position is a length.
[[nodiscard]] Curve evenly_spaced(const Curve& curve);

[[nodiscard]] float distance_to(const Curve& curve, const glm::vec3& point);

/// Between two vectors, in degrees.
[[nodiscard]] float angle_between(const glm::vec3& a, const glm::vec3& b);

/// The shortest rotation from one vector's direction to another's.
[[nodiscard]] glm::quat swing(const glm::vec3& from, const glm::vec3& to);

/// The point on the body's other side.
[[nodiscard]] inline glm::vec3 mirrored(const glm::vec3& point) {
    return {-point.x, point.y, point.z};
}

} // namespace sinew::fitting
