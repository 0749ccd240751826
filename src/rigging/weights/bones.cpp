#include "rigging/weights/bones.h"

#include "scene/geometry.h"

#include <algorithm>
#include <cmath>

namespace sinew::weights {
namespace {

constexpr float shortest_bone = 1e-3F; ///< A child that is nearer than this shows no direction.

struct Family {
    std::vector<std::vector<Index>> children;
    std::vector<std::size_t> joints_below; ///< At or below each node.
};

Family make_family(const Skeleton& skeleton) {
    Family family{std::vector<std::vector<Index>>(skeleton.parents.size()),
                  std::vector<std::size_t>(skeleton.parents.size())};
    for (const Index joint : skeleton.joints) {
        family.joints_below[joint] = 1;
    }
    for (auto node = static_cast<Index>(skeleton.parents.size()) - 1; node >= 0; --node) {
        if (const Index parent = skeleton.parents[node]; parent != none) {
            family.children[parent].push_back(node);
            family.joints_below[parent] += family.joints_below[node];
        }
    }
    return family;
}

/// Where a joint's bone ends. Limbs come in pairs, and sit on the side of a bone that runs on along the trunk; other
/// children, such as fingers, each get a prong.
std::vector<glm::vec3> bone_ends(const Skeleton& skeleton, const Family& family, Index joint) {
    constexpr float pair_tolerance = 0.03F;   // A share of their length.
    constexpr std::size_t most_children = 64; // Bounds the search for pairs.
    const glm::vec3& head = skeleton.places[joint];
    std::vector<Index> children = family.children[joint];
    const auto reach = [&](Index child) { return glm::distance(skeleton.places[child], head); };
    std::erase_if(children, [&](Index child) { return reach(child) < shortest_bone; });

    std::vector<glm::vec3> ends;
    glm::vec3 paired_sum(0);
    for (const Index child : children) {
        const bool paired =
            children.size() <= most_children && std::ranges::any_of(children, [&](Index other) {
                return other != child && std::abs(reach(other) - reach(child)) < pair_tolerance * reach(child) &&
                       glm::distance(skeleton.places[other], skeleton.places[child]) > shortest_bone &&
                       std::abs(skeleton.places[other].y - skeleton.places[child].y) < pair_tolerance * reach(child) &&
                       std::abs(skeleton.places[other].x + skeleton.places[child].x - 2 * head.x) <
                           pair_tolerance * reach(child);
            });
        if (paired) {
            paired_sum += skeleton.places[child];
        } else {
            ends.push_back(skeleton.places[child]);
        }
    }
    if (ends.empty() && !children.empty()) {
        ends.push_back(paired_sum / static_cast<float>(children.size()));
    }
    if (ends.size() > 1) {
        glm::vec3 sum(0);
        for (auto& e : ends)
            sum += e;
        return {sum / float(ends.size())};
    }
    return ends;
}

/// A bone that nothing marks the end of goes on the way that its parent came.
Segment guess_bone(const Skeleton& skeleton, const Family& family, Index joint) {
    const glm::vec3& head = skeleton.places[joint];
    Segment segment{.head = head, .tail = head};
    Index above = skeleton.parents[joint];
    const bool only_child = above != none && family.children[above].size() == 1;
    while (above != none && glm::distance(skeleton.places[above], head) < shortest_bone) {
        above = skeleton.parents[above];
    }
    if (above != none && family.joints_below[joint] == 1) {
        // One among several children is a twist, an eye or the like, which must not take over its siblings' flesh.
        segment.tail = head + (head - skeleton.places[above]) * (only_child ? 3.0F : 0.5F);
        segment.open_ended = true;
    }
    return segment;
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

std::vector<Segment> make_bones(const Skeleton& skeleton) {
    const Family family = make_family(skeleton);
    std::vector<Segment> bones;
    for (std::size_t joint = 0; joint < skeleton.joints.size(); ++joint) {
        const Index node = skeleton.joints[joint];
        const std::size_t first = bones.size();
        for (const glm::vec3& end : bone_ends(skeleton, family, node)) {
            bones.push_back({.head = skeleton.places[node], .tail = end});
        }
        if (bones.size() == first) {
            bones.push_back(guess_bone(skeleton, family, node));
        }
        for (Segment& segment : std::span(bones).subspan(first)) {
            segment.joint = static_cast<std::uint16_t>(joint);
            segment.last = family.joints_below[node] == 1;
        }
    }
    return bones;
}

void extend_bones(std::span<Segment> bones, const TriangleTree& tree) {
    constexpr float reached_share = 0.8F; // Of the way to the skin, so that the tip keeps some flesh around it.
    std::vector<Crossing> found;
    for (Segment& segment : bones) {
        if (!segment.open_ended) {
            continue;
        }
        const glm::vec3 way = unit_or(segment.tail - segment.head, {0, 1, 0});
        tree.crossings(segment.head, segment.head + way, found);
        const auto skin = std::ranges::find(found, true, &Crossing::leaving);
        const float room = skin == found.end() ? 0.0F : reached_share * skin->distance;
        segment.tail = segment.head + way * std::min(room, glm::distance(segment.head, segment.tail));
    }
}

} // namespace sinew::weights
