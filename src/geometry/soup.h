// Triangles with no promises: open, repeated, flipped or in pieces.
#pragma once

#include "geometry/adjacency.h"

#include <sinew/transform.h>

namespace sinew {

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

/// Points along the normal, and is as long as the triangle is large.
[[nodiscard]] inline glm::vec3 area_vector(const Soup& soup, const Triangle& triangle) {
    const glm::vec3& a = soup.points[triangle[0]];
    return 0.5F * glm::cross(soup.points[triangle[1]] - a, soup.points[triangle[2]] - a);
}

[[nodiscard]] inline glm::vec3 centroid(const Soup& soup, const Triangle& triangle) {
    return (soup.points[triangle[0]] + soup.points[triangle[1]] + soup.points[triangle[2]]) / 3.0F;
}

/// Calls `visit(from, to)` for each side of each triangle.
template <typename Visit>
void for_each_edge(const Soup& soup, const Visit& visit) {
    for (const Triangle& triangle : soup.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            visit(triangle[i], triangle[(i + 1) % 3]);
        }
    }
}

/// For each position, the index of the first one that equals it.
[[nodiscard]] std::vector<std::uint32_t> first_copies(std::span<const glm::vec3> positions);

/// The corners at each vertex. Corner c belongs to triangle c / 3.
[[nodiscard]] Groups corners_by_vertex(const Soup& soup);

/// For the edge that leaves each corner, the one other corner whose edge joins the same vertices, either way round. It
/// is `no_index` where there is none, or several.
[[nodiscard]] std::vector<std::uint32_t> opposite_edges(const Soup& soup);

/// A label for each vertex.
[[nodiscard]] Labels connected_pieces(const Soup& soup);

/// For each vertex, whether an edge at its position has no partner that runs the other way.
[[nodiscard]] std::vector<bool> on_rim(const Soup& soup);

/// For each triangle, whether its connected piece is closed and wound to face outwards, so that its back never shows.
[[nodiscard]] std::vector<bool> solid_triangles(const Soup& soup);

/// Moves each group's vertices to their mean, and drops the triangles that collapse.
[[nodiscard]] Merged merge_vertices(const Soup& soup, Labels groups);

} // namespace sinew
