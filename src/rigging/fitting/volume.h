// The solid that a surface encloses, on a grid. Positions and lengths are in cells, whose centres are whole numbers.
#pragma once

#include <sinew/transform.h>

#include <span>
#include <vector>

namespace sinew::fitting {

/// A cut across a limb.
struct Section {
    glm::vec3 centre{0.0F};
    float radius = 0; ///< The mean distance to the surface.
};

struct Volume {
    glm::ivec3 size{0};
    glm::vec3 origin{0.0F}; ///< The centre of the first cell, in the scene's space.
    float cell = 1;         ///< A cell's side, in the scene's units.
    /// Each cell's distance from the outside. It is 0 there, which includes the grid's outermost cells.
    std::vector<float> depths{};

    [[nodiscard]] int index(const glm::ivec3& at) const { return (at.z * size.y + at.y) * size.x + at.x; }
    [[nodiscard]] glm::ivec3 place(int i) const { return {i % size.x, i / size.x % size.y, i / (size.x * size.y)}; }
    [[nodiscard]] glm::vec3 to_scene(const glm::vec3& point) const { return origin + point * cell; }
    [[nodiscard]] glm::vec3 from_scene(const glm::vec3& point) const { return (point - origin) / cell; }

    /// Interpolated, and 0 beyond the grid.
    [[nodiscard]] float depth(const glm::vec3& point) const;
    [[nodiscard]] bool inside(const glm::vec3& point) const;

    /// How far one can go from `point` along a unit vector and stay inside, up to `limit`.
    [[nodiscard]] float reach(const glm::vec3& point, const glm::vec3& direction, float limit) const;

    /// The cut through `point` at right angles to a unit vector. It ignores the sides on which it opens into the trunk.
    [[nodiscard]] Section section(const glm::vec3& point, const glm::vec3& direction) const;
};

/// The solid within `box`, on a grid that is symmetric about its centre. `corners` holds three points a triangle, in
/// any winding. The triangles need not meet, and some may be missing.
[[nodiscard]] Volume voxelise(std::span<const glm::vec3> corners, const Bounds& box, float cell);

/// Joins loose pieces, such as a robot's limbs, to the rest by threads of up to `widest` (below 255) cells.
void bridge_gaps(Volume& volume, int widest);

} // namespace sinew::fitting
