// Weights for the pieces of a surface that bones run through, and then for the pieces that lie on those.
#pragma once

#include "rigging/weights/field.h"

namespace sinew::weights {

/// What the steps of a bind read.
struct Character {
    const Surface& surface;
    const TriangleTree& tree;
    std::span<const Segment> bones;
    const Enclosure& enclosure;
};

/// The stiffness that ties a vertex to a surface `gap` away. Tight cloth copies the body, and loose cloth smooths it
/// out.
[[nodiscard]] inline float cling(float gap) {
    constexpr float snug = 0.01F;     // At this gap, weights are smoothed over the same distance.
    constexpr float touching = 2e-3F; // Nearer than this is no nearer.
    const float ratio = glm::max(gap, touching) / snug;
    const float reach = snug * ratio * ratio;
    return 1 / (reach * reach);
}

/// Weights for the pieces that have bones of their own. The other pieces' entries are left unknown.
[[nodiscard]] Field bone_heat(const Character& character);

/// Gives weights to the pieces that have none, from those that they lie on, of which there must be one with triangles.
/// Returns the pieces that were made rigid.
std::vector<std::uint32_t> attach_pieces(const Surface& surface, const Enclosure& enclosure, Field& field);

} // namespace sinew::weights
