// The surface that a scene's joints move.
#pragma once

#include "body/hull.h"

#include <functional>

namespace sinew {

/// The surface that one node moves: its area and its centre, in the node's space.
struct NodeFlesh {
    float area = 0;
    glm::vec3 centre{0.0F};
};

/// One entry a node, or none where no mesh has a skin. A rigid mesh counts where it hangs from a named part of the
/// body, as a robot's head may.
[[nodiscard]] std::vector<NodeFlesh> flesh_of_nodes(const Scene& scene);

/// Calls `visit` with each primitive that some joint moves, and its vertices with the nodes at `model`. A vertex that
/// no joint moves has no weights.
void visit_surface(const Scene& scene, const Skeleton& skeleton, std::span<const Affine> model,
                   const std::function<void(const Primitive&, const Hull&)>& visit);

/// Each node's place in the body's pose and space. Nodes that are no joints follow their parents.
[[nodiscard]] std::vector<Affine> rest_model(const Scene& scene, const Body& body);

/// About `count` points, spread evenly over the body's surface with its nodes at `model`.
[[nodiscard]] Hull sample_surface(const Scene& scene, const Body& body, std::span<const Affine> model, double count);

/// The box around the body's own surface, whose bottom is where its feet are. Specks and what lies under them do not
/// count. Empty where it has no surface.
[[nodiscard]] Bounds standing_box(const Scene& scene, const Body& body, std::span<const Affine> model);

/// Sets each joint's radius.
void measure_radii(const Scene& scene, Body& body);

} // namespace sinew
