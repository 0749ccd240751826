#include <sinew/transform.h>

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

glm::dvec3 any_perpendicular(const glm::dvec3& unit) {
    return glm::normalize(glm::cross(unit, std::abs(unit.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
}

/// A rotation whose axes follow the matrix's, longest first, so that an axis scaled to nothing does no harm.
glm::dmat3 nearest_axes(const glm::dmat3& axes) {
    std::array<int, 3> order{0, 1, 2};
    std::ranges::stable_sort(order, [&](int a, int b) { return glm::length(axes[a]) > glm::length(axes[b]); });
    const auto [first, second, third] = order;
    glm::dmat3 unit(1.0);
    if (glm::length(axes[first]) > 0) {
        unit[first] = glm::normalize(axes[first]);
        const glm::dvec3 rest = axes[second] - unit[first] * glm::dot(unit[first], axes[second]);
        const bool usable = glm::length(rest) > 1e-12 * glm::length(axes[first]);
        unit[second] = usable ? glm::normalize(rest) : any_perpendicular(unit[first]);
        unit[third] = glm::cross(unit[(third + 1) % 3], unit[(third + 2) % 3]);
    }
    return unit;
}

} // namespace

Affine to_affine(const Transform& transform) {
    const glm::mat3 r = glm::mat3_cast(transform.rotation);
    const auto row = [&](int i) {
        return glm::vec4(glm::vec3(r[0][i], r[1][i], r[2][i]) * transform.scale, transform.translation[i]);
    };
    return {{row(0), row(1), row(2)}};
}

Affine to_affine(const glm::mat4& matrix) {
    const glm::mat4 rows = glm::transpose(matrix);
    return {{rows[0], rows[1], rows[2]}};
}

glm::mat4 to_matrix(const Affine& affine) {
    return glm::transpose(glm::mat4(affine.rows[0], affine.rows[1], affine.rows[2], glm::vec4(0, 0, 0, 1)));
}

glm::mat4 to_matrix(const Transform& transform) {
    return to_matrix(to_affine(transform));
}

Transform to_transform(const glm::mat4& matrix) {
    glm::dmat3 axes{glm::dmat4(matrix)};
    glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) {
        scale.x = -scale.x;
        axes[0] = -axes[0];
    }
    return {glm::vec3(matrix[3]), glm::quat(glm::normalize(glm::quat_cast(nearest_axes(axes)))), glm::vec3(scale)};
}

} // namespace sinew
