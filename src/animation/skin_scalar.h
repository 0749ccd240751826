// Skinning in plain C++, one vertex at a time: the reference that the SIMD kernel is tested against.
#pragma once

#include <sinew/skinning.h>

namespace sinew {

/// Throws `bad_argument` unless every span that is in use has one entry a vertex.
void check_spans(const SkinnedMesh& mesh, const SkinnedVertices& out);

/// Writes one vertex, moved by `transform`.
void transform_vertex(const SkinnedMesh& mesh, std::size_t vertex, const Affine& transform, const SkinnedVertices& out);

/// As `skin`, with no check of its arguments.
void skin_scalar(const SkinnedMesh& mesh, std::span<const Affine> palette, const SkinnedVertices& out);

/// Calls `take(joint, weight)` for each slot of a vertex's influences.
template <typename Take>
void for_each_influence(const SkinnedMesh& mesh, std::size_t vertex, Take take) {
    for (const std::span<const Influences> set : {mesh.influences, mesh.extra_influences}) {
        for (int slot = 0; slot < 4 && !set.empty(); ++slot) {
            take(set[vertex].joints[slot], set[vertex].weights[slot]);
        }
    }
}

} // namespace sinew
