// The one skeleton type of rigging: joints in one pose, with the flesh that each moves.
#pragma once

#include "body/joint_names.h"
#include "geometry/rotations.h"

#include <optional>

namespace sinew {

/// Positions in `Skeleton::joints`. Inside rigging, an `Index` is such a position unless it is called a node or a
/// chain.
using Joints = std::vector<Index>;

enum class JointUse {
    bone,   ///< It bends the body.
    twist,  ///< It lies along another joint's bone, and spreads its roll or corrects its shape.
    face,   ///< An eye, a lid, a lip or the like.
    helper, ///< It and all below it move no flesh: an IK goal, a control, a socket.
    end,    ///< It only marks where its parent's bone ends.
};

struct Joint {
    std::string name{};
    Index node = none;   ///< `none` in a body that has no scene yet, and for an end that is made up.
    Index parent = none; ///< In the body, which need not be the node's parent: a foot hangs from its shin.
    glm::vec3 position{0.0F};
    JointUse use = JointUse::bone;
    JointName meaning{};
    glm::mat3 axes{1.0F}; ///< Its node's, with their scale.

    float area = 0;         ///< Of the surface that it moves.
    glm::vec3 centre{0.0F}; ///< Of that surface.
    float radius = 0;       ///< The mean distance of that surface from its bone.

    /// The limb that the network sees in the skin of its branch. It is asked only where names leave a limb open.
    std::optional<ChainKind> seen{};

    // These follow from the above, by `link`.
    Joints children{}; ///< Without helpers.
    float reach = 0;   ///< The length of the longest path below it.
};

struct Skeleton {
    std::vector<Joint> joints{};
    std::vector<Index> joint_of_node{}; ///< `none` for a node that is left out.
    Joints order{};                     ///< Every joint, parents first.
    bool has_flesh = false;             ///< Whether areas, centres and radii are known.

    [[nodiscard]] const Joint& operator[](Index joint) const { return joints[joint]; }
    [[nodiscard]] Index size() const { return static_cast<Index>(joints.size()); }
    [[nodiscard]] glm::vec3 at(Index joint) const { return joints[joint].position; }
    [[nodiscard]] glm::vec3 between(Index from, Index to) const { return at(to) - at(from); }
    [[nodiscard]] float distance(Index from, Index to) const { return glm::length(between(from, to)); }
};

/// Derives each joint's children and reach, and the order, from the parents.
void link(Skeleton& skeleton);

/// Makes `parent` the parent of `joint`, unless it is above it already or that would close a cycle, and returns whether
/// it did. Call `link` after the last such change.
bool set_parent(Skeleton& skeleton, Index joint, Index parent);

/// `set_parent`, and then `link`.
void hang(Skeleton& skeleton, Index joint, Index parent);

/// Moves the whole skeleton, and may scale it evenly.
void transform(Skeleton& skeleton, const Transform& change);

/// Whether `joint` is `root` or below it.
[[nodiscard]] bool within(const Skeleton& skeleton, Index joint, Index root);

/// The lowest joint that has both within it, or `none`.
[[nodiscard]] Index common_ancestor(const Skeleton& skeleton, Index a, Index b);

/// From `top` down to `bottom`, with both; empty unless `bottom` is within `top`.
[[nodiscard]] Joints path(const Skeleton& skeleton, Index top, Index bottom);

/// `root` and the longest path below it. It goes into a prop only where there is no other way.
[[nodiscard]] Joints main_path(const Skeleton& skeleton, Index root);

/// `root` and all below it but helpers, parents first.
[[nodiscard]] Joints branch(const Skeleton& skeleton, Index root);

/// The area of the surface that a branch moves.
[[nodiscard]] float area_below(const Skeleton& skeleton, Index root);

/// For each joint, whether it is within `root`.
[[nodiscard]] std::vector<bool> below(const Skeleton& skeleton, Index root);

/// The box around a branch's joints.
[[nodiscard]] Bounds bounds(const Skeleton& skeleton, Index root);

[[nodiscard]] inline float longest_side(const Bounds& box) {
    return std::max({box.size().x, box.size().y, box.size().z});
}

} // namespace sinew
