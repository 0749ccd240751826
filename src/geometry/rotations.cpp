#include "geometry/rotations.h"

namespace sinew {
namespace {

/// The rotation that has these axes. After Shepperd (1978): of the four multiples of the quaternion that the matrix
/// gives, the longest.
inline glm::quat turn_onto(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    glm::quat turn(1 + a.x + b.y + c.z, b.z - c.y, c.x - a.z, a.y - b.x);
    if (const float most = std::max({a.x, b.y, c.z}); most > a.x + b.y + c.z) {
        turn = most == a.x   ? glm::quat(turn.x, 1 + a.x - b.y - c.z, a.y + b.x, c.x + a.z)
               : most == b.y ? glm::quat(turn.y, a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y)
                             : glm::quat(turn.z, c.x + a.z, b.z + c.y, 1 - a.x - b.y + c.z);
    }
    return turn * (1 / glm::length(turn));
}

} // namespace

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
    constexpr float rounding = 4e-6F;
    if (std::abs(glm::dot(x, x) - 1) + std::abs(glm::dot(y, y) - 1) + std::abs(glm::dot(x, y)) < rounding) {
        return turn_onto(x, y, glm::cross(x, y));
    }
    const glm::vec3 first = unit_or(x, leftward);
    const glm::vec3 normal = glm::cross(first, unit(y));
    const glm::vec3 third = glm::length(normal) > 1e-4F ? glm::normalize(normal) : perpendicular(first);
    return turn_onto(first, glm::cross(third, first), third);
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
