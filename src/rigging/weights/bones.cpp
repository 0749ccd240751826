#include "rigging/weights/bones.h"

#include "scene/geometry.h"

#include <algorithm>
#include <cmath>

namespace sinew::weights {
namespace {

constexpr float shortest_bone = 1e-3F; ///< A child that is nearer than this shows no direction.

/// Reads bones from a tree of joints, by its shape alone: names and axes mean something else in every file.
class Anatomy {
public:
    explicit Anatomy(const Skeleton& skeleton)
        : places_(skeleton.places), parents_(skeleton.parents), children_(places_.size()),
          joints_below_(places_.size()) {
        for (const Index joint : skeleton.joints) {
            joints_below_[joint] = 1;
        }
        for (auto node = static_cast<Index>(parents_.size()) - 1; node >= 0; --node) {
            if (const Index parent = parents_[node]; parent != none) {
                children_[parent].push_back(node);
                joints_below_[parent] += joints_below_[node];
            }
        }
    }

    [[nodiscard]] bool is_last(Index joint) const { return joints_below_[joint] == 1; }

    /// A joint's bone, then its flanks. Limbs come in pairs and sit on the sides of the bone, which runs on to the
    /// other children.
    [[nodiscard]] std::vector<Segment> segments(Index joint) const {
        const std::vector<Index> ends = bone_ends(joint);
        if (ends.empty()) {
            return {guess_bone(joint)};
        }
        std::vector<Index> limbs;
        std::vector<Index> trunk;
        for (const Index end : ends) {
            const auto is_twin = [&](Index other) { return are_paired(joint, end, other); };
            (std::ranges::any_of(ends, is_twin) ? limbs : trunk).push_back(end);
        }
        std::vector<Segment> found{{.head = places_[joint], .tail = main_end(trunk.empty() ? limbs : trunk)}};
        for (const Index limb : limbs) {
            if (!is_girdle(limb)) {
                found.push_back({.head = places_[joint], .tail = places_[limb], .flank = true});
            }
        }
        return found;
    }

private:
    [[nodiscard]] float between(Index a, Index b) const { return glm::distance(places_[a], places_[b]); }

    /// The children, but for those at the joint itself and those on the way to another, as a twist joint is.
    [[nodiscard]] std::vector<Index> bone_ends(Index joint) const {
        constexpr std::size_t most = 256; // Bounds the search among them.
        constexpr float straight = 1.01F; // The most that a detour through a twist joint adds.
        const std::span<const Index> children(children_[joint].data(), std::min(children_[joint].size(), most));
        std::vector<Index> ends;
        for (const Index child : children) {
            const auto is_beyond = [&](Index other) {
                return between(joint, other) > between(joint, child) + shortest_bone &&
                       between(joint, child) + between(child, other) < straight * between(joint, other);
            };
            if (between(joint, child) >= shortest_bone &&
                !(joints_below_[child] <= 1 && std::ranges::any_of(children, is_beyond))) {
                ends.push_back(child);
            }
        }
        return ends;
    }

    /// Whether two children mirror each other in a plane through the joint and its parent.
    [[nodiscard]] bool are_paired(Index joint, Index a, Index b) const {
        const float tolerance = 0.02F * between(a, b);
        const auto is_midway = [&](Index node) {
            return node == none || std::abs(between(node, a) - between(node, b)) < tolerance;
        };
        return between(a, b) > shortest_bone && is_midway(joint) && is_midway(parents_[joint]) &&
               std::max(joints_below_[a], joints_below_[b]) <= 2 * std::min(joints_below_[a], joints_below_[b]);
    }

    [[nodiscard]] Index largest(std::span<const Index> nodes) const {
        return nodes.empty() ? none
                             : *std::ranges::max_element(nodes, {}, [this](Index node) { return joints_below_[node]; });
    }

    /// The child that carries most of the skeleton, as a spine does beside a tail; or else their middle, as in a hand.
    [[nodiscard]] glm::vec3 main_end(std::span<const Index> ends) const {
        constexpr double clear_majority = 0.7;
        glm::vec3 sum(0);
        double joints = 0;
        for (const Index end : ends) {
            sum += places_[end];
            joints += joints_below_[end];
        }
        const Index leader = largest(ends);
        return joints_below_[leader] > 1 && joints_below_[leader] > clear_majority * joints
                   ? places_[leader]
                   : sum / static_cast<float>(ends.size());
    }

    /// A limb's first bone that is shorter than its second is a collar bone or the like, which spans the trunk itself.
    [[nodiscard]] bool is_girdle(Index limb) const {
        constexpr float shorter = 0.8F;
        const Index second = largest(children_[limb]);
        const Index third = second == none ? none : largest(children_[second]);
        return third != none && between(limb, second) < shorter * between(second, third);
    }

    /// A bone that nothing marks the end of goes on the way that its parent came.
    [[nodiscard]] Segment guess_bone(Index joint) const {
        constexpr float sole_reach = 3.0F;    // Times the parent's length: a head is that much longer than a neck.
        constexpr float sibling_reach = 0.5F; // A twist or an eye must not take over its siblings' flesh.
        Segment segment{.head = places_[joint], .tail = places_[joint]};
        Index above = parents_[joint];
        const bool only_child = above != none && children_[above].size() == 1;
        while (above != none && between(above, joint) < shortest_bone) {
            above = parents_[above];
        }
        if (above != none && is_last(joint)) {
            segment.tail += (places_[joint] - places_[above]) * (only_child ? sole_reach : sibling_reach);
            segment.open_ended = true;
        }
        return segment;
    }

    std::span<const glm::vec3> places_;
    std::span<const Index> parents_;
    std::vector<std::vector<Index>> children_;
    std::vector<std::uint32_t> joints_below_; ///< At or below each node.
};

/// Ends a bone a little short of where it would leave the mesh.
glm::vec3 tail_within(const Segment& segment, const TriangleTree& tree) {
    constexpr float reached_share = 0.8F;
    const glm::vec3 way = unit_or(segment.tail - segment.head, {0, 1, 0});
    std::vector<Crossing> found;
    tree.crossings(segment.head, segment.head + way, found);
    const auto skin = std::ranges::find(found, true, &Crossing::leaving);
    const float room = skin == found.end() ? 0.0F : reached_share * skin->distance;
    return segment.head + way * std::min(room, glm::distance(segment.head, segment.tail));
}

/// A limb that starts much nearer to the skin than to the trunk's bone would take the whole side of the trunk.
bool needs_flank(const Segment& bone, const Segment& flank, const Surface& surface, const TriangleTree& tree) {
    constexpr float much_nearer = 0.6F;
    return !tree.empty() &&
           tree.closest(flank.tail).distance <
               much_nearer * glm::distance(closest_point(bone, flank.tail), flank.tail) &&
           is_inside(surface, tree, flank.head);
}

} // namespace

const Segment& nearest_segment(std::span<const Segment> bones, const glm::vec3& point) {
    const Segment* best = bones.data();
    float least = std::numeric_limits<float>::infinity();
    for (const Segment& segment : bones) {
        if (const float distance = glm::distance(closest_point(segment, point), point); distance < least) {
            least = distance;
            best = &segment;
        }
    }
    return *best;
}

Surface surface_around(Soup soup, std::span<const Segment> bones) {
    return make_surface(std::move(soup), [bones](const glm::vec3& centre) {
        return closest_point(nearest_segment(bones, centre), centre);
    });
}

std::vector<Segment> make_bones(const Skeleton& skeleton) {
    const Anatomy anatomy(skeleton);
    std::vector<Segment> bones;
    std::vector<Index> joint_above(skeleton.places.size(), none); // At or above each node.
    for (Index joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
        joint_above[skeleton.joints[joint]] = joint;
    }
    const auto above = [&](std::size_t node) {
        return skeleton.parents[node] == none ? none : joint_above[skeleton.parents[node]];
    };
    for (std::size_t node = 0; node < joint_above.size(); ++node) {
        joint_above[node] = joint_above[node] == none ? above(node) : joint_above[node];
    }
    for (std::size_t joint = 0; joint < skeleton.joints.size(); ++joint) {
        for (Segment& segment : anatomy.segments(skeleton.joints[joint])) {
            segment.joint = static_cast<std::uint16_t>(joint);
            segment.parent = above(skeleton.joints[joint]);
            segment.last = anatomy.is_last(skeleton.joints[joint]);
            bones.push_back(segment);
        }
    }
    return bones;
}

std::vector<Segment> fit_bones(std::span<const Segment> bones, const Surface& surface, const TriangleTree& tree) {
    std::vector<Segment> fitted;
    Segment bone;
    for (const Segment& segment : bones) {
        if (!segment.flank) {
            bone = segment;
            bone.tail = bone.open_ended ? tail_within(bone, tree) : bone.tail;
            fitted.push_back(bone);
        } else if (needs_flank(bone, segment, surface, tree)) {
            fitted.push_back(segment);
        }
    }
    return fitted;
}

} // namespace sinew::weights
