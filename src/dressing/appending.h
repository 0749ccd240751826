// Moving one scene's meshes into another.
#pragma once

#include <sinew/scene.h>

namespace sinew::dressing {

/// Adds the meshes, materials and images of `from`, with its credit and its sources. Returns the first mesh's index.
Index append_meshes(Scene& scene, Scene from);

/// `wanted`, with a number where a node has that name already. Engines find nodes by name.
[[nodiscard]] std::string free_node_name(const Scene& scene, const std::string& wanted);

} // namespace sinew::dressing
