// Operations on one primitive's vertices.
#pragma once

#include "geometry/directions.h"
#include "geometry/soup.h"

#include <sinew/scene.h>

#include <cmath>

namespace sinew {

/// The angle between faces past which made normals keep an edge hard, in radians: 60 degrees. A box stays crisp, and
/// a cylinder of eight sides is round.
inline constexpr float default_crease_angle = 1.0472F;

/// The corners of one triangle, line or point.
[[nodiscard]] inline std::size_t corner_count(Topology topology) {
    return topology == Topology::triangles ? 3 : (topology == Topology::lines ? 2 : 1);
}

/// A primitive whose vertex i is `source`'s vertex `vertices[i]`, in every array. It has no indices yet.
[[nodiscard]] Primitive gather_vertices(const Primitive& source, std::span<const std::uint32_t> vertices);

/// Renumbers `indices` from 0, in the order that they first use a vertex. Returns each new number's old one.
[[nodiscard]] std::vector<std::uint32_t> renumber_by_first_use(std::span<std::uint32_t> indices,
                                                               std::size_t vertex_count);

/// Gives triangles angle-weighted normals, smooth across seams and hard at edges sharper than `crease_angle` radians.
/// Vertices on a hard edge are split. 0 gives flat faces, and pi keeps every vertex.
void make_normals(Primitive& primitive, float crease_angle = default_crease_angle);

/// Tangents for triangles with normals, from a set of texture coordinates that they have.
[[nodiscard]] std::vector<glm::vec4> make_tangents(const Primitive& primitive, int texcoord_set);

} // namespace sinew
