// From any heap of triangles, with a diagonal of about 1, to a surface that has an outside and can be solved on.
#pragma once

#include "geometry/soup.h"

#include <functional>

namespace sinew {

/// A soup without repeated triangles, wound to face outwards.
struct Surface : Soup {
    std::vector<glm::vec3> normals; ///< Zero for a vertex without triangles.
    std::vector<float> areas;       ///< Each vertex's share of the surface. Never zero.
    Labels pieces;                  ///< The connected parts.
    Groups piece_vertices;
    std::vector<float> piece_areas;
    std::vector<float> piece_sizes; ///< The diagonals of their boxes.

    [[nodiscard]] std::uint32_t piece_of_triangle(std::size_t triangle) const {
        return pieces.of[triangles[triangle][0]];
    }
};

[[nodiscard]] Bounds piece_box(const Surface& surface, std::size_t piece);

/// Takes other pieces than the connected parts, of which each must be one or several.
void set_pieces(Surface& surface, Labels pieces);

/// An open sheet has no outside of its own. It is turned away from `behind(centre)`, given the centre of its box.
[[nodiscard]] Surface make_surface(Soup soup, const std::function<glm::vec3(const glm::vec3&)>& behind);

} // namespace sinew
