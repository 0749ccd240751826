// A creature's solid, its tree of branches, and the ways in which it may stand. Lengths are in the volume's cells.
#pragma once

#include "geometry/mirrors.h"
#include "geometry/ridges.h"
#include "geometry/rotations.h"

namespace sinew::rigging::fitting {

inline constexpr float unbounded = 1e6F;

struct Solid {
    Soup flesh{};            ///< Turned to lie square on the grid,
    glm::mat3 to_file{1.0F}; ///< and the turn back.
    Volume volume{};
    std::vector<MirrorPlane> mirrors{};
    std::vector<RidgeBranch> branches{}; ///< From its deepest point.
    std::vector<glm::vec3> skin{};       ///< Some of the cells on its surface.
    glm::vec3 centre{0.0F};              ///< Of its mass.
    float size = 0;                      ///< The longest side of its box.
    float girth = 0;                     ///< Its greatest depth.
};

[[nodiscard]] Solid make_solid(Soup surface);

/// A shape as a creature: +X is its left, +Y up and +Z ahead. The mirror is at X = 0 and the floor at Y = 0.
struct Stance {
    const Solid* shape = nullptr;
    glm::mat3 axes{1.0F};   ///< Left, up and ahead, in the grid.
    glm::vec3 origin{0.0F}; ///< In the grid.
    glm::vec3 size{0.0F};   ///< Of its box, which is centred on Z = 0.
    float overlap = 0;      ///< With its mirror image.

    [[nodiscard]] glm::mat3 axes_in_file() const { return shape->to_file * axes; }
    [[nodiscard]] glm::vec3 to_grid(const glm::vec3& point) const { return origin + axes * point; }
    [[nodiscard]] glm::vec3 from_grid(const glm::vec3& point) const { return (point - origin) * axes; }
    [[nodiscard]] Polyline from_grid(Polyline line) const;

    [[nodiscard]] float depth(const glm::vec3& point) const { return shape->volume.depth(to_grid(point)); }
    [[nodiscard]] bool inside(const glm::vec3& point) const { return shape->volume.inside(to_grid(point)); }
    [[nodiscard]] float reach(const glm::vec3& point, const glm::vec3& direction) const;
    [[nodiscard]] CrossSection section(const glm::vec3& point, const glm::vec3& direction) const;
    /// The mean depth between two shares of a line's length.
    [[nodiscard]] float mean_depth(const Polyline& line, float from, float to) const;

    /// The depth on the mirror, beside `point`.
    [[nodiscard]] float midline_depth(const glm::vec3& point) const { return depth({0, point.y, point.z}); }

    /// Itself for side 0. For side 1, with left and right swapped, so that code for a left limb fits the right one.
    [[nodiscard]] Stance sided(std::size_t side) const;
};

/// The ways to stand with one of the shape's mirrors between left and right, and with one of the file's axes about up.
[[nodiscard]] std::vector<Stance> stances(const Solid& shape);

/// The point on the body's other side.
[[nodiscard]] inline glm::vec3 mirrored(const glm::vec3& point) {
    return {-point.x, point.y, point.z};
}

} // namespace sinew::rigging::fitting
