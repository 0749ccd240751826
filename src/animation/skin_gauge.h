// How far a change to a clip moves the skin.
#pragma once

#include <sinew/prepared.h>

namespace sinew {

/// A skinned vertex is a weighted mean of points that each follow one node, so it moves no further than the furthest
/// of those. Each node's points are held in a box, whose furthest point is a corner.
class SkinGauge {
public:
    /// Throws `bad_argument` unless the error is finite and not negative.
    SkinGauge(const Scene& scene, const Clip& clip, const SkinTolerance& tolerance);

    /// The times at which to compare, in order: each key, both sides of each jump, and enough between them.
    [[nodiscard]] std::span<const float> times() const { return times_; }

    /// Whether the skin under the one set of model transforms is within the tolerance of that under the other.
    [[nodiscard]] bool accepts(std::span<const Affine> wanted, std::span<const Affine> found) const;

    /// About how many metres the skin moves, at most, for a change of one unit or radian in a node's property.
    [[nodiscard]] float lever(Index node, Property property) const;

    /// The same for each node's rotation, where the nodes that are `righted` turn back by what their parents are off.
    [[nodiscard]] std::vector<float> own_levers(const std::vector<bool>& righted) const;

private:
    struct Part {
        Index parent = none;
        Bounds box{};        ///< In the node's space.
        float offset = 0;    ///< The longest translation in the clip.
        float scale = 0;     ///< The largest in the clip.
        float inherited = 1; ///< The product of the scales above it.
        float radius = 0;    ///< Of the box.
        float reach = 0;     ///< Of the box and all below it, in the node's space.
    };

    void add_vertices(const Scene& scene, Index node, float morph_weight);

    std::vector<Part> parts_;
    std::vector<float> times_;
    float allowed_;
};

/// The change from one value of a property to another: a length, or for rotations about the angle in radians.
[[nodiscard]] float change(const Transform& from, const Transform& to, Property property);

} // namespace sinew
