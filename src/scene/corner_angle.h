// The weight of a face in the normal of one of its corners.
#pragma once

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <cmath>

namespace sinew {

/// The angle from 0 to pi that has this cotangent, which may be infinite. It is within 3e-6 and never 0. It has no
/// branch, so it vectorises. The series is from Abramowitz and Stegun, 4.4.49.
[[nodiscard]] inline float angle_of_cotangent(float cotangent) {
    const float x = 1 - 2 / (std::abs(cotangent) + 1); // The tangent of the angle's distance from 45 degrees.
    const float xx = x * x;
    const float high = ((0.0028662257F * xx - 0.0161657367F) * xx + 0.0429096138F) * xx - 0.0752896400F;
    const float series = (((high * xx + 0.1065626393F) * xx - 0.1420889944F) * xx + 0.1999355085F) * xx - 0.3333314528F;
    return 1.5707963F - std::copysign(0.785397F + x * (1 + xx * series), cotangent);
}

/// Writes the cotangents of a triangle's three angles, and returns its normal, which is zero where it has no area. It
/// works in doubles, so that no size overflows and a sliver has its true direction.
inline glm::vec3 measure_triangle(const glm::dvec3& first, const glm::dvec3& second, const glm::dvec3& third,
                                  float* cotangents) {
    const glm::dvec3 a = second - first;
    const glm::dvec3 b = third - first;
    const glm::dvec3 cross = glm::cross(a, b);
    const double length = std::sqrt(glm::dot(cross, cross));
    const double inverse = length > 0 ? 1 / length : 0;
    const double along = glm::dot(a, b);
    cotangents[0] = static_cast<float>(along * inverse);
    cotangents[1] = static_cast<float>((glm::dot(a, a) - along) * inverse);
    cotangents[2] = static_cast<float>((glm::dot(b, b) - along) * inverse);
    return cross * inverse;
}

} // namespace sinew
