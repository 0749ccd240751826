// The skeleton as line segments, and how they lie in the mesh.
#pragma once

#include "geometry/surface.h"
#include "geometry/triangle_tree.h"

#include <sinew/scene.h>

#include <bitset>

namespace sinew::weights {

/// A skeleton's nodes in the bind pose, parents first.
struct Skeleton {
    std::vector<glm::vec3> places;
    std::vector<Index> parents;
    std::vector<Index> joints; ///< The nodes that deform, in order. Weights name a joint by its position here.
};

/// A joint's bone, or a flank of it.
struct Segment {
    glm::vec3 head{0.0F};
    glm::vec3 tail{0.0F};
    std::uint16_t joint = 0;
    Index parent = none;     ///< The nearest joint above.
    bool open_ended = false; ///< Nothing marks where the bone ends, so `tail` is a guess.
    bool flank = false;      ///< It reaches out from the trunk to where a limb starts.
    bool last = false;       ///< No other bone hangs from it.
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

/// In the joints' order, each joint's bone and then the flanks that it may need.
[[nodiscard]] std::vector<Segment> make_bones(const Skeleton& skeleton);

/// Keeps open-ended bones within the mesh, and only the flanks that it needs.
[[nodiscard]] std::vector<Segment> fit_bones(std::span<const Segment> bones, const Surface& surface,
                                             const TriangleTree& tree);

/// How the pieces of a surface lie around the bones.
struct Enclosure {
    static constexpr std::size_t stations = 3; ///< The places along a segment at which it is tested.

    /// For each segment and station, the pieces that have it inside them. None where the bone runs through the air.
    std::vector<std::array<std::vector<std::uint32_t>, stations>> holders;
    std::vector<std::bitset<stations>> walled; ///< Whether there is surface of any kind all around the station.
    std::vector<bool> holds_bone;              ///< For each piece.
    std::vector<bool> surrounds_bone;          ///< As above, or with the bone through a hole in it, as in a belt.
};

[[nodiscard]] Enclosure find_enclosure(const Surface& surface, const TriangleTree& tree,
                                       std::span<const Segment> bones);

/// Whether most ways out from `point` leave through the surface. Holes and overlapping pieces do not mislead it.
[[nodiscard]] bool is_inside(const Surface& surface, const TriangleTree& tree, const glm::vec3& point);

} // namespace sinew::weights
