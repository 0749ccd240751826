// Euler angles as FBX has them: in degrees, about the parent's axes, in one of six orders.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include <array>
#include <cmath>

namespace sinew::fbx {

/// The axes, in the order that they are turned about.
using EulerOrder = std::array<int, 3>;

/// By the value of the property RotationOrder.
inline constexpr std::array<EulerOrder, 6> euler_orders{
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

[[nodiscard]] inline glm::dquat from_euler(const glm::dvec3& degrees, const EulerOrder& order = euler_orders[0]) {
    glm::dquat rotation(1, 0, 0, 0);
    for (const int axis : order) {
        if (degrees[axis] != 0) {
            const double half = glm::radians(degrees[axis]) / 2;
            glm::dvec3 vector(0.0);
            vector[axis] = std::sin(half);
            rotation = glm::dquat(std::cos(half), vector) * rotation;
        }
    }
    return rotation;
}

/// The angles whose middle one is within 90 degrees of 0. In gimbal lock, the last is 0.
[[nodiscard]] inline glm::dvec3 to_euler(const glm::dquat& rotation, const EulerOrder& order = euler_orders[0]) {
    const auto [i, j, k] = order;
    const double sign = (i + 1) % 3 == j ? 1 : -1;
    const glm::dmat3 m = glm::mat3_cast(rotation);
    const double cosine = std::hypot(m[i][i], m[i][j]);
    const bool is_locked = cosine < 1e-6;
    glm::dvec3 radians(0.0);
    radians[i] = is_locked ? std::atan2(-sign * m[k][j], m[j][j]) : std::atan2(sign * m[j][k], m[k][k]);
    radians[j] = std::atan2(-sign * m[i][k], cosine);
    radians[k] = is_locked ? 0 : std::atan2(sign * m[i][j], m[i][i]);
    return glm::degrees(radians);
}

} // namespace sinew::fbx
