#include "geometry/rotations.h"

namespace sinew {

float angle_between(const glm::vec3& a, const glm::vec3& b) {
    const glm::vec3 from = unit(a);
    const glm::vec3 to = unit(b);
    return std::atan2(glm::length(glm::cross(from, to)), glm::dot(from, to));
}

glm::quat swing(const glm::vec3& from, const glm::vec3& to) {
    const glm::vec3 a = unit(from);
    const glm::vec3 b = unit(to);
    const float cosine = glm::dot(a, b);
    if (cosine < -0.999999F) {
        return {0, perpendicular(a)};
    }
    return glm::normalize(glm::quat(1 + cosine, glm::cross(a, b)));
}

glm::quat basis(const glm::vec3& x, const glm::vec3& y) {
    constexpr double least_sine = 1e-4; // Nearer to `x` than this, `y` gives no direction.
    const auto squared = [](const glm::dvec3& vector) { return glm::dot(vector, vector); };
    const double length = std::sqrt(squared(x));
    const glm::dvec3 a = length > 0 && std::isfinite(length) ? glm::dvec3(x) * (1 / length) : glm::dvec3(leftward);
    const glm::dvec3 normal = glm::cross(a, glm::dvec3(y));
    const glm::dvec3 c = squared(normal) > least_sine * least_sine * squared(y)
                             ? normal * (1 / std::sqrt(squared(normal)))
                             : glm::dvec3(perpendicular(a));
    const glm::dvec3 b = glm::cross(c, a);
    // After Shepperd (1978): of the four multiples of the quaternion that the matrix gives, the longest.
    glm::dquat turn(1 + a.x + b.y + c.z, b.z - c.y, c.x - a.z, a.y - b.x);
    if (const double most = std::max({a.x, b.y, c.z}); most > a.x + b.y + c.z) {
        turn = most == a.x   ? glm::dquat(turn.x, 1 + a.x - b.y - c.z, a.y + b.x, c.x + a.z)
               : most == b.y ? glm::dquat(turn.y, a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y)
                             : glm::dquat(turn.z, c.x + a.z, b.z + c.y, 1 - a.x - b.y + c.z);
    }
    return glm::quat(turn * (1 / glm::length(turn)));
}

float twist_angle(const glm::quat& rotation, const glm::vec3& axis) {
    const float along = glm::dot(glm::vec3(rotation.x, rotation.y, rotation.z), axis);
    return 2 * std::atan2(rotation.w < 0 ? -along : along, std::abs(rotation.w));
}

glm::vec3 snap_to_axis(const glm::vec3& direction, float tolerance) {
    const glm::vec3 size = glm::abs(direction);
    const int longest = size.y >= size.x && size.y >= size.z ? 1 : (size.x >= size.z ? 0 : 2);
    glm::vec3 axis(0);
    axis[longest] = direction[longest] < 0 ? -1.0F : 1.0F;
    return angle_between(direction, axis) <= tolerance ? axis : unit(direction);
}

glm::quat heading_of(const glm::vec3& direction) {
    return glm::angleAxis(std::atan2(direction.x, direction.z), upward);
}

glm::quat rotation_of(const glm::mat3& matrix) {
    return basis(matrix[0], matrix[1]);
}

} // namespace sinew
