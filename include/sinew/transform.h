// Transforms and boxes. Space is glTF's: right-handed, +Y up, metres.
#pragma once

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <limits>

namespace sinew {

/// Scales, then rotates, then translates.
struct Transform {
    glm::vec3 translation{0.0F};
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
    glm::vec3 scale{1.0F};

    bool operator==(const Transform&) const = default;
};

/// The top three rows of a 4x4 matrix, with the translation in `w`. Palettes reach the GPU in this form.
struct Affine {
    std::array<glm::vec4, 3> rows{glm::vec4(1, 0, 0, 0), glm::vec4(0, 1, 0, 0), glm::vec4(0, 0, 1, 0)};
};

[[nodiscard]] Affine to_affine(const Transform& transform);
[[nodiscard]] Affine to_affine(const glm::mat4& matrix);
[[nodiscard]] glm::mat4 to_matrix(const Transform& transform);
[[nodiscard]] glm::mat4 to_matrix(const Affine& affine);

/// Splits a matrix into translation, rotation and scale. A mirror becomes a negative X scale; shear is lost.
[[nodiscard]] Transform to_transform(const glm::mat4& matrix);

/// Applies `b`, then `a`.
[[nodiscard]] inline Affine operator*(const Affine& a, const Affine& b) {
    const auto row = [&b](const glm::vec4& r) {
        return r.x * b.rows[0] + r.y * b.rows[1] + r.z * b.rows[2] + glm::vec4(0, 0, 0, r.w);
    };
    return {{row(a.rows[0]), row(a.rows[1]), row(a.rows[2])}};
}

[[nodiscard]] inline glm::vec3 transform_point(const Affine& affine, const glm::vec3& point) {
    const glm::vec4 p(point, 1.0F);
    return {glm::dot(affine.rows[0], p), glm::dot(affine.rows[1], p), glm::dot(affine.rows[2], p)};
}

[[nodiscard]] inline glm::vec3 translation(const Affine& affine) {
    return {affine.rows[0].w, affine.rows[1].w, affine.rows[2].w};
}

/// An axis-aligned box, empty until it takes a point.
struct Bounds {
    glm::vec3 min{std::numeric_limits<float>::infinity()};
    glm::vec3 max{-std::numeric_limits<float>::infinity()};

    void add(const glm::vec3& point) {
        min = (glm::min)(min, point);
        max = (glm::max)(max, point);
    }
    [[nodiscard]] bool empty() const { return min.x > max.x; }
    [[nodiscard]] glm::vec3 size() const { return empty() ? glm::vec3(0.0F) : max - min; }
    [[nodiscard]] glm::vec3 centre() const { return empty() ? glm::vec3(0.0F) : 0.5F * min + 0.5F * max; }
};

} // namespace sinew
