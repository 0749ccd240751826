// A volume's plane of symmetry, and the ways in which it may stand.
#pragma once

#include "curve.h"
#include "volume.h"

namespace sinew::fitting {

/// The solid of a whole character, as finely as fitting needs. `corners` holds three points a triangle. Throws where
/// there are none, or they have no size.
[[nodiscard]] Volume body_volume(std::span<const glm::vec3> corners);

struct Mirror {
    int axis = 0;
    float position = 0; ///< Along that axis of the grid.
    float overlap = 0;  ///< The share of the solid whose mirror image is solid too.
};

/// The best plane across each of the three axes, most symmetric first.
[[nodiscard]] std::array<Mirror, 3> find_mirrors(const Volume& volume);

/// What sticks out of the trunk on the mirror's negative side, and on its positive side, from the trunk outwards.
using SideBranches = std::array<std::vector<Curve>, 2>;
[[nodiscard]] SideBranches find_side_branches(const Volume& volume, const Mirror& mirror);

/// A volume as a character: +X is its left, +Y up and +Z ahead. The mirror is at X = 0 and the floor at Y = 0.
struct Body {
    const Volume* volume = nullptr;
    glm::mat3 axes{1.0F};   ///< Left, up and ahead, in the grid.
    glm::vec3 origin{0.0F}; ///< In the grid.
    glm::vec3 size{0.0F};   ///< Of what both sides have, so without a prop in one hand. It is centred on Z = 0.

    [[nodiscard]] glm::vec3 to_grid(const glm::vec3& point) const { return origin + axes * point; }
    [[nodiscard]] glm::vec3 from_grid(const glm::vec3& point) const { return (point - origin) * axes; }
    [[nodiscard]] glm::vec3 to_scene(const glm::vec3& point) const { return volume->to_scene(to_grid(point)); }
    [[nodiscard]] glm::vec3 from_scene(const glm::vec3& point) const { return from_grid(volume->from_scene(point)); }

    [[nodiscard]] float depth(const glm::vec3& point) const { return volume->depth(to_grid(point)); }
    [[nodiscard]] bool inside(const glm::vec3& point) const { return volume->inside(to_grid(point)); }
    [[nodiscard]] float reach(const glm::vec3& point, const glm::vec3& direction) const;
    [[nodiscard]] Section section(const glm::vec3& point, const glm::vec3& direction) const;

    /// The depth in the left half alone. Legs that touch, or share a skirt, each have a ridge in it.
    [[nodiscard]] float half_depth(const glm::vec3& point) const;

    /// The depth on the mirror, beside `point`.
    [[nodiscard]] float midline_depth(const glm::vec3& point) const { return depth({0, point.y, point.z}); }

    /// With left and right swapped, so that code for a left limb fits the right one.
    [[nodiscard]] Body reflected() const;
};

/// Follows a ridge up from `start`, or down for a `step` of -1, by one cell a point. One on the mirror stays on it.
[[nodiscard]] Curve climb(const Body& body, glm::vec3 start, float step);

/// The eight ways to stand with that mirror between left and right.
[[nodiscard]] std::vector<Body> stances(const Volume& volume, const Mirror& mirror);

} // namespace sinew::fitting
