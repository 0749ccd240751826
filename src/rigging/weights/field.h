// Weights over a surface: mixing, spreading and pruning them.
#pragma once

#include "rigging/weights/bones.h"
#include "scene/influences.h"

namespace sinew::rigging::weights {

/// One entry a vertex. An entry without joints is not known yet.
using Field = std::vector<VertexWeights>;

[[nodiscard]] inline VertexWeights only(Index joint) {
    return {{JointWeight{static_cast<std::uint16_t>(joint), 1}}, 1};
}

/// A sum of weights, of any number of joints.
class Mixture {
public:
    void add(Index joint, float weight);
    void add(const VertexWeights& weights, float share);
    void add(const Soup& soup, const Field& field, const SurfacePoint& point, float share = 1);

    /// The strongest eight, scaled to sum to 1. Leaves the mixture empty.
    [[nodiscard]] VertexWeights take();

private:
    std::vector<JointWeight> sums_;
};

/// Draws a vertex towards some weights. Their hold fades over about `1 / sqrt(stiffness)` of surface.
struct Anchor {
    VertexWeights weights{};
    float stiffness = 0;
};

/// Sets `field`, on each connected part that has an anchor, to the smoothest weights that the anchors allow: for each
/// joint, the solution of `-Δw + stiffness w = stiffness anchor`. Returns false where there is none to be had. Little
/// crosses the edges in `cuts`, which is sorted and has each one's lower vertex first.
bool diffuse(const Surface& surface, std::span<const Anchor> anchors, Field& field,
             std::span<const std::array<std::uint32_t, 2>> cuts = {});

/// The weights at the vertices of `fine`, from those of its proxy.
[[nodiscard]] Field refine(const Soup& fine, std::span<const std::uint32_t> proxy_vertex_of, const Soup& proxy,
                           const Field& field);

/// Where the body is its own mirror image, evens out the two sides of the pieces that share it.
void make_symmetric(const Soup& soup, const Body& body, std::span<const Segment> bones, Field& field);

/// Shares each bone's weight with the twist joints that lie along it, by how far along it a vertex lies.
void share_with_twists(const Soup& soup, const Body& body, const std::vector<bool>& deforms,
                       std::span<const Segment> bones, Field& field);

/// At most `limit` joints. A joint fades to nothing before it is dropped, so smooth weights stay smooth.
[[nodiscard]] VertexWeights pruned(const VertexWeights& weights, int limit, float faintest);

} // namespace sinew::rigging::weights
