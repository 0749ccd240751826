// Sorting a scene's surface into the creature and what only came with it.
#pragma once

#include "geometry/soup.h"
#include "perception/votes.h"

#include <sinew/corrections.h>

namespace sinew::rigging::fitting {

/// A scene's triangles. Its vertices are in the order of its nodes, their primitives and their positions.
struct Outside {
    Soup soup{};
    std::vector<bool> prop{}; ///< For each vertex, whether its object is named as something held. May be empty.
};

[[nodiscard]] Outside outside_of(const Scene& scene);

struct SortedSurface {
    Soup flesh{}; ///< Welded, without specks, props and a base. It lies around the origin, with a diagonal of about 1.
    Labels pieces{}; ///< Of its vertices.
    glm::vec3 centre{0.0F};
    float scale = 1;
    std::vector<bool> still{};    ///< For each vertex of the source, whether it is a base's or the ground's.
    std::vector<PieceUse> uses{}; ///< For each vertex of the source.

    [[nodiscard]] glm::vec3 to_scene(const glm::vec3& point) const { return centre + point * scale; }
    [[nodiscard]] glm::vec3 from_scene(const glm::vec3& point) const { return (point - centre) / scale; }
};

/// Throws where there are no triangles, or they have no size. `votes`, in the space of the flesh, show further props
/// and a base of any shape.
[[nodiscard]] SortedSurface sort_surface(const Outside& outside, std::span<const PieceCorrection> corrections = {},
                                         std::span<const perception::Vote> votes = {});

/// The two largest groups of pieces that lie apart, if each is large enough to be a creature of its own.
[[nodiscard]] std::vector<Soup> large_groups(const SortedSurface& surface);

/// Of the default pose, without specks, props and a base.
[[nodiscard]] Bounds creature_bounds(const Scene& scene);

[[nodiscard]] Bounds box_of(const Soup& soup);

/// For each vertex of a surface without specks, whether it belongs to a slab on which the rest stands.
[[nodiscard]] std::vector<bool> find_base(const Soup& soup, const Labels& pieces);

/// Without the triangles whose corners are all `dropped`, and the vertices that only they use.
[[nodiscard]] Soup without(const Soup& soup, const std::vector<bool>& dropped);

struct Piece {
    Bounds box{};
    float area = 0;
};

[[nodiscard]] std::vector<Piece> measure_pieces(const Soup& soup, const Labels& pieces);

} // namespace sinew::rigging::fitting
