// Rotations, in radians. Every function takes vectors of any length, and stays finite where one is zero.
#pragma once

#include "geometry/directions.h"

#include <algorithm>
#include <numbers>

namespace sinew {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float degree = pi / 180;
inline constexpr glm::vec3 leftward(1, 0, 0);
inline constexpr glm::vec3 upward(0, 1, 0);
inline constexpr glm::vec3 forward(0, 0, 1);
inline constexpr glm::quat unturned(1, 0, 0, 0);

[[nodiscard]] inline glm::vec3 unit(const glm::vec3& vector) {
    return unit_or(vector, glm::vec3(0));
}

[[nodiscard]] inline glm::vec3 horizontal(const glm::vec3& vector) {
    return {vector.x, 0, vector.z};
}

/// The part of `vector` at right angles to a unit `axis`.
[[nodiscard]] inline glm::vec3 across(const glm::vec3& vector, const glm::vec3& axis) {
    return vector - axis * glm::dot(vector, axis);
}

/// 0 up to `from`, 1 from `to` on, and smooth between.
[[nodiscard]] inline float ramp(float from, float to, float value) {
    return glm::smoothstep(from, to, value);
}

[[nodiscard]] float angle_between(const glm::vec3& a, const glm::vec3& b);

/// The rotation about `vector`, by its length.
[[nodiscard]] inline glm::quat turn_by(const glm::vec3& vector) {
    return glm::angleAxis(glm::length(vector), unit_or(vector, upward));
}

/// The least rotation that points `from` along `to`.
[[nodiscard]] glm::quat swing(const glm::vec3& from, const glm::vec3& to);

/// The rotation that points X along `x`, and Y as near to `y` as it can.
[[nodiscard]] glm::quat basis(const glm::vec3& x, const glm::vec3& y);

/// How far `rotation` turns about a unit `axis`, from -pi to pi.
[[nodiscard]] float twist_angle(const glm::quat& rotation, const glm::vec3& axis);

/// The coordinate axis that lies within `tolerance` radians of `direction`, or else `direction` at unit length.
[[nodiscard]] glm::vec3 snap_to_axis(const glm::vec3& direction, float tolerance);

/// The turn about +Y that points +Z along `direction`, seen from above.
[[nodiscard]] glm::quat heading_of(const glm::vec3& direction);

/// The rotation in a matrix that may also scale.
[[nodiscard]] glm::quat rotation_of(const glm::mat3& matrix);

} // namespace sinew
