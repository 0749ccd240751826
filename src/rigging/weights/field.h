// Weights over a surface: mixing, spreading and pruning them.
#pragma once

#include "rigging/weights/bones.h"
#include "scene/influences.h"

namespace sinew::weights {

/// One entry a vertex. An entry without joints is not known yet.
using Field = std::vector<VertexWeights>;

/// A sum of weights, of any number of joints.
class Mixture {
public:
    void add(std::uint16_t joint, float weight);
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

/// Sets `field`, on each piece that has an anchor, to the smoothest weights that the anchors allow: for each joint,
/// the solution of `-Δw + stiffness w = stiffness anchor`. Returns false where there is none to be had.
bool diffuse(const Surface& surface, std::span<const Anchor> anchors, Field& field);

/// The weights at the vertices of `fine`, from those of its proxy.
[[nodiscard]] Field refine(const Soup& fine, std::span<const std::uint32_t> proxy_vertex_of, const Soup& proxy,
                           const Field& field);

/// Where the skeleton has a mirror plane, evens out the two sides of the pieces that share it.
void make_symmetric(const Soup& soup, const Skeleton& skeleton, Field& field);

/// At most `limit` joints. A joint fades to nothing before it is dropped, so smooth weights stay smooth.
[[nodiscard]] VertexWeights pruned(const VertexWeights& weights, int limit, float faintest);

} // namespace sinew::weights
