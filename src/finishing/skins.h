// Which joints and meshes a skin has.
#pragma once

#include <sinew/scene.h>

namespace sinew::finishing {

[[nodiscard]] bool invertible(const glm::mat4& matrix);

/// The inverse, or the identity where there is none.
[[nodiscard]] glm::mat4 undone(const glm::mat4& matrix);

/// Copies each mesh that is used with several skins, or with and without one. Returns each mesh's skin.
std::vector<Index> skins_of_meshes(Scene& scene);

/// Makes `node` a weightless joint of each skin that has one of the `neighbours`, bound where the bind pose has it.
void join_skins(Scene& scene, Index node, const std::vector<bool>& neighbours);

/// Takes weightless nodes out of every skin. A skin's only joint stays, and is then not `dropped`.
void leave_skins(Scene& scene, std::vector<bool>& dropped);

/// For each node, whether it has a mesh or weights.
[[nodiscard]] std::vector<bool> nodes_with_surface(const Scene& scene);

} // namespace sinew::finishing
