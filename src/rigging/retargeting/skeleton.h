// The joints of a scene that shape its body, in one pose.
#pragma once

#include "geometry/rotations.h"
#include "joint_names.h"

#include <sinew/scene.h>

namespace sinew::retargeting {

/// Joints in a chain, or a branch with parents first, as positions in `Skeleton::joints`.
using Joints = std::vector<Index>;

struct Joint {
    Index node = none;   ///< `none` for a tip: a joint that is made up to mark where the flesh of a leaf ends.
    Index parent = none; ///< In the body, which need not be the node's parent: a foot hangs from its shin.
    Joints children{};
    JointName name{};
    glm::mat4 rest{1.0F};
    glm::vec3 position{0.0F};
    float area = 0;         ///< Of the surface that the joint moves.
    glm::vec3 centre{0.0F}; ///< Of that surface.
    float reach = 0;        ///< The length of the longest chain below it.
};

struct Skeleton {
    std::vector<Joint> joints{};
    std::vector<Index> joint_of_node{}; ///< `none` for a node that is left out.
    Joints order{};                     ///< Every joint, parents first.
    bool has_flesh = false;             ///< Whether `Joint::area` is known.

    [[nodiscard]] const Joint& operator[](Index joint) const { return joints[joint]; }
    [[nodiscard]] glm::vec3 at(Index joint) const { return joints[joint].position; }
    [[nodiscard]] glm::vec3 between(Index from, Index to) const { return at(to) - at(from); }
    [[nodiscard]] float distance(Index from, Index to) const { return glm::length(between(from, to)); }
};

/// The surface that one node moves: its area and its centre, in the node's space.
struct Flesh {
    float area = 0;
    glm::vec3 centre{0.0F};
};

/// One entry a node, or none where no mesh has a skin.
[[nodiscard]] std::vector<Flesh> measure_flesh(const Scene& scene);

/// The nodes that move flesh, those in `wanted`, and all above them, placed by `model`. With no `flesh`, every joint
/// that is not named as an animator's control. Throws `limit`.
[[nodiscard]] Skeleton make_skeleton(const Scene& scene, std::span<const Affine> model, std::span<const Flesh> flesh,
                                     std::span<const Index> wanted);

/// Hangs `joint` from `parent`, unless it is below it already or that would close a cycle.
void hang(Skeleton& skeleton, Index joint, Index parent);

/// Moves the whole skeleton.
void transform(Skeleton& skeleton, const glm::mat4& matrix);

/// Whether `joint` is `root` or below it.
[[nodiscard]] bool within(const Skeleton& skeleton, Index joint, Index root);

/// The lowest joint that has both within it, or `none`.
[[nodiscard]] Index common_ancestor(const Skeleton& skeleton, Index a, Index b);

/// From `top` down to `bottom`, with both; empty unless `bottom` is within `top`.
[[nodiscard]] Joints path(const Skeleton& skeleton, Index top, Index bottom);

/// `root` and the longest chain below it.
[[nodiscard]] Joints main_chain(const Skeleton& skeleton, Index root);

/// `root` and all below it, parents first.
[[nodiscard]] Joints branch(const Skeleton& skeleton, Index root);

/// Whether the joint only marks where its parent's bone ends.
[[nodiscard]] bool is_end(const Joint& joint);

} // namespace sinew::retargeting
