// Putting one scene's meshes and another's skeleton into a new scene, which lacks only weights.
#pragma once

#include <sinew/scene.h>

namespace sinew::rigging::weights {

struct Assembly {
    Scene scene; ///< The skeleton's nodes, then a root node for each mesh, whose vertices are in the scene's space.
    /// For each mesh, the joint that it hung from as a prop and must go on following, or `none`.
    std::vector<Index> carriers;
    Warnings warnings;
};

/// Where `rig` is `source` itself, its default pose is kept. Otherwise the bind pose becomes the default.
[[nodiscard]] Assembly assemble(const Scene& source, const Scene& rig);

/// For each node, the matrix that takes its mesh into the scene's space in the bind pose.
[[nodiscard]] std::vector<glm::mat4> mesh_placements(const Scene& scene);

/// For each node, its position among `joints`, or `none`.
[[nodiscard]] std::vector<Index> positions_among(std::span<const Index> joints, std::size_t nodes);

} // namespace sinew::rigging::weights
