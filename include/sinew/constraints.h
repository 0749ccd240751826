// Nodes that turn as other nodes do, as a sleeve goes with its arm. They follow VRMC_node_constraint.
#pragma once

#include <sinew/animation.h>

namespace sinew {

enum class ConstraintKind {
    roll,     ///< Turns about `axis` as far as the source does.
    aim,      ///< Points `axis` at the source.
    rotation, ///< Turns in its own axes as the source does in its own.
};

/// Turns are measured from the default pose.
struct Constraint {
    ConstraintKind kind = ConstraintKind::rotation;
    Index node = none;
    Index source = none;
    glm::vec3 axis{1.0F, 0.0F, 0.0F}; ///< In the node's space, of unit length.
    float weight = 1.0F;              ///< From 0 to 1.
};

/// Those that the scene's file declares, each after those that it depends on.
[[nodiscard]] std::vector<Constraint> vrm_constraints(const Scene& scene);

/// Sets the rotation of each constraint's node, in their order. It allocates nothing.
void apply_constraints(const Scene& scene, std::span<const Constraint> constraints, Pose& pose);

/// Keys the nodes that the constraints turn in the clip, for a player that knows none. `save` does this for every
/// format but VRM. Throws `limit`.
void bake_constraints(const Scene& scene, std::span<const Constraint> constraints, Clip& clip);

} // namespace sinew
