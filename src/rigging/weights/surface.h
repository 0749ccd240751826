// From any heap of triangles to a surface that can be solved on. Here and in the rest of this folder, lengths are
// shares of the character's size, the diagonal of its box.
#pragma once

#include "rigging/weights/indices.h"

#include <sinew/transform.h>

namespace sinew::weights {

struct Segment;

using Triangle = std::array<std::uint32_t, 3>;

struct Soup {
    std::vector<glm::vec3> points;
    std::vector<Triangle> triangles;
};

/// A soup in which some vertices have become one.
struct Merged {
    Soup soup;
    std::vector<std::uint32_t> vertex_of; ///< For each vertex of the source.
};

/// A soup without repeated triangles, wound to face outwards.
struct Surface : Soup {
    std::vector<glm::vec3> normals; ///< Zero for a vertex without triangles.
    std::vector<float> areas;       ///< Each vertex's share of the surface. Never zero.
    Labels pieces;                  ///< The connected parts.
    Groups piece_vertices;
    std::vector<float> piece_areas;
    std::vector<float> piece_sizes;

    [[nodiscard]] std::uint32_t piece_of_triangle(std::size_t triangle) const {
        return pieces.of[triangles[triangle][0]];
    }
};

/// Points along the normal, and is as long as the triangle is large.
[[nodiscard]] inline glm::vec3 area_vector(const Soup& soup, const Triangle& triangle) {
    const glm::vec3& a = soup.points[triangle[0]];
    return 0.5F * glm::cross(soup.points[triangle[1]] - a, soup.points[triangle[2]] - a);
}

/// The corners at each vertex. Corner c belongs to triangle c / 3.
[[nodiscard]] Groups corners_by_vertex(const Soup& soup);

[[nodiscard]] Labels connected_pieces(const Soup& soup);

/// Moves each group's vertices to their mean, and drops the triangles that collapse.
[[nodiscard]] Merged merge_vertices(const Soup& soup, Labels groups);

/// Closes seams and cracks. Parts that are whole, and only touch, stay apart.
[[nodiscard]] Merged weld(const Soup& soup);

/// The soup itself where it is small enough to solve on, and an even, coarser one otherwise.
[[nodiscard]] Merged make_proxy(const Soup& soup);

/// An open sheet has no outside of its own, and is turned away from the bones.
[[nodiscard]] Surface make_surface(Soup soup, std::span<const Segment> bones);

} // namespace sinew::weights
