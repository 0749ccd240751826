// The solid that a surface encloses, on a grid. Positions and lengths are in cells, whose centres are whole numbers.
#pragma once

#include "geometry/soup.h"

namespace sinew {

/// A cut across a tube or a sheet.
struct CrossSection {
    glm::vec3 centre{0.0F};
    float radius = 0; ///< The mean distance to the surface.
};

struct Volume {
    glm::ivec3 size{0};
    glm::vec3 origin{0.0F}; ///< The centre of the first cell, in the surface's space.
    float cell = 1;         ///< A cell's side, in the surface's units.
    /// Each cell's distance from the outside. It is 0 there, which includes the grid's outermost cells.
    std::vector<float> depths{};

    [[nodiscard]] int index(const glm::ivec3& at) const { return (at.z * size.y + at.y) * size.x + at.x; }
    [[nodiscard]] glm::ivec3 place(int i) const { return {i % size.x, i / size.x % size.y, i / (size.x * size.y)}; }
    [[nodiscard]] glm::vec3 to_surface(const glm::vec3& point) const { return origin + point * cell; }
    [[nodiscard]] glm::vec3 from_surface(const glm::vec3& point) const { return (point - origin) / cell; }

    /// Interpolated, and 0 beyond the grid.
    [[nodiscard]] float depth(const glm::vec3& point) const;
    [[nodiscard]] bool inside(const glm::vec3& point) const;

    /// How far one can go from `point` along a unit vector and stay inside, up to `limit`.
    [[nodiscard]] float reach(const glm::vec3& point, const glm::vec3& direction, float limit) const;

    /// The cut through `point` at right angles to a unit vector. It ignores the sides on which it opens into more.
    [[nodiscard]] CrossSection section(const glm::vec3& point, const glm::vec3& direction) const;

    /// That cut's widest diameter over its narrowest: about 1 for a tube, and over 2 for a sheet.
    [[nodiscard]] float flatness(const glm::vec3& point, const glm::vec3& direction) const;
};

/// The solid within `box`, on a grid that is symmetric about its centre. The triangles may have any winding and need
/// not meet, and some may be missing.
[[nodiscard]] Volume voxelise(const Soup& soup, const Bounds& box, float cell);

/// Joins loose pieces to the deepest by threads of up to `widest` (below 255) cells. Where a gap is even, the thread is
/// at its top, towards +Y.
void bridge_gaps(Volume& volume, int widest);

} // namespace sinew
