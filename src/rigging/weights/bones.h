// A body's bones as line segments, and how they lie in the mesh. Here and in the rest of this folder, weights name a
// joint of the `Body`, and lengths are shares of the character's size, the diagonal of its box.
#pragma once

#include "body/body.h"
#include "geometry/surface.h"
#include "geometry/triangle_tree.h"
#include "rigging/weights/tuning.h"

#include <bitset>

namespace sinew::rigging::weights {

/// A joint's bone, or a flank of it.
struct Segment {
    glm::vec3 head{0.0F};
    glm::vec3 tail{0.0F};
    std::uint16_t joint = 0;
    ChainKind kind = ChainKind::trunk; ///< Of the chain that the joint is on, or hangs from.
    bool link = false;                 ///< The joint is on that chain.
    bool open_ended = false;           ///< Nothing marks where the bone ends, so `tail` is a guess.
    bool flank = false;                ///< It reaches out from the trunk to where a limb starts.
    bool last = false;                 ///< No other bone hangs from it.
};

/// From 0 at the head to 1 at the tail.
[[nodiscard]] inline float closest_share(const Segment& segment, const glm::vec3& point) {
    const glm::vec3 way = segment.tail - segment.head;
    return glm::clamp(glm::dot(point - segment.head, way) / glm::max(glm::dot(way, way), 1e-20F), 0.0F, 1.0F);
}

[[nodiscard]] inline glm::vec3 closest_point(const Segment& segment, const glm::vec3& point) {
    return glm::mix(segment.head, segment.tail, closest_share(segment, point));
}

[[nodiscard]] const Segment& nearest_segment(std::span<const Segment> bones, const glm::vec3& point);

/// An open sheet is turned away from the bones.
[[nodiscard]] Surface surface_around(Soup soup, std::span<const Segment> bones);

/// In the joints' order, the bone of each that `deforms` and then the flanks that it may need. Helpers and ends have
/// none, nor has a twist joint that lies beside the chain. An `adopted` joint is one that its file hangs elsewhere than
/// its body does; no bone runs to it, but within a limb.
[[nodiscard]] std::vector<Segment> make_bones(const Body& body, const std::vector<bool>& deforms,
                                              const std::vector<bool>& adopted);

/// Keeps open-ended bones within the mesh, and only the flanks that it needs.
[[nodiscard]] std::vector<Segment> fit_bones(std::span<const Segment> bones, const Surface& surface,
                                             const TriangleTree& tree);

/// The bone along which a twist joint lies, where it is no link of the chain itself; else `none`.
[[nodiscard]] Index twisted_bone(const Skeleton& skeleton, Index joint);

/// The hand of which `joint` is a finger, or else `joint`.
[[nodiscard]] Index whole_hand(const Body& body, std::span<const Segment> bones, Index joint);

/// How the pieces of a surface lie around the bones.
struct Enclosure {
    static constexpr std::size_t stations = 3; ///< The places along a segment at which it is tested.

    /// For each segment and station, the pieces that have it inside them. None where the bone runs through the air.
    std::vector<std::array<std::vector<std::uint32_t>, stations>> holders;
    std::vector<std::bitset<stations>> walled; ///< Whether there is surface of any kind all around the station.
    std::vector<float> girths;                 ///< For each segment, the usual distance to those walls, or 0.
    std::vector<bool> holds_bone;              ///< For each piece.
    std::vector<bool> surrounds_bone;          ///< As above, or with the bone through a hole in it, as in a belt.

    [[nodiscard]] bool holds(std::uint32_t piece, std::size_t segment) const;
};

[[nodiscard]] Enclosure find_enclosure(const Surface& surface, const TriangleTree& tree,
                                       std::span<const Segment> bones);

/// Whether most ways out from `point` leave through the surface. Holes and overlapping pieces do not mislead it.
[[nodiscard]] bool is_inside(const Surface& surface, const TriangleTree& tree, const glm::vec3& point);

} // namespace sinew::rigging::weights
