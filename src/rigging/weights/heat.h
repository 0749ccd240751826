// Weights for the pieces of a surface that bones run through, and then for the pieces that lie on those.
#pragma once

#include "perception/votes.h"
#include "rigging/weights/field.h"
#include "rigging/weights/objects.h"

namespace sinew::rigging::weights {

/// What the steps of a bind read.
struct BindInputs {
    const Body& body;
    const Surface& surface;
    const TriangleTree& tree;
    std::span<const Segment> bones;
    const Enclosure& enclosure;
    std::span<const Stuff> stuffs;                  ///< For each piece.
    std::span<const perception::Regions> regions{}; ///< For each vertex, or empty.
};

/// The stiffness that ties a vertex to a surface `gap` away. Tight cloth copies the body, and loose cloth smooths it
/// out.
[[nodiscard]] inline float cling(float gap) {
    const float ratio = glm::max(gap, tuning::layers::touching) / tuning::layers::snug;
    const float reach = tuning::layers::snug * ratio * ratio;
    return 1 / (reach * reach);
}

/// What each piece is made of. The pieces of a prop that lie together become one. `vertex_of` leads from the objects'
/// vertices to the surface's.
[[nodiscard]] std::vector<Stuff> sort_stuff(Surface& surface, std::span<const Objects::Run> runs,
                                            std::span<const std::uint32_t> vertex_of);

/// Empty where there are no votes.
[[nodiscard]] std::vector<perception::Regions> vertex_regions(const Surface& surface,
                                                              std::span<const perception::Vote> votes);

/// Fixes each piece that clearly is one part, yet follows another, to that part's nearest bone, and adds it to `rigid`.
void follow_labels(const BindInputs& character, std::span<const perception::Vote> votes, Field& field,
                   std::vector<std::uint32_t>& rigid);

/// Weights for the pieces that have bones of their own. The other pieces' entries are left unknown. Sets `covers` for
/// each piece that follows another beneath it.
[[nodiscard]] Field bone_heat(const BindInputs& character, std::vector<bool>& covers);

/// Gives each hard piece that has weights to one joint. Returns those pieces.
std::vector<std::uint32_t> harden(const BindInputs& character, const std::vector<bool>& covers, Field& field);

/// Gives weights to the pieces that have none, from those that they lie on, of which there must be one with triangles.
/// Adds to `rigid` the pieces that it makes so.
void attach_pieces(const BindInputs& character, Field& field, std::vector<std::uint32_t>& rigid);

/// Mends the pieces that touch the body at rest and would leave it as it moves. Every vertex has weights. Returns the
/// joint that most moves what could not be mended, or `none`.
[[nodiscard]] Index keep_together(const BindInputs& character, Field& field, std::vector<std::uint32_t>& rigid);

} // namespace sinew::rigging::weights
