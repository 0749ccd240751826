// Which joints and meshes a skin has.
#pragma once

#include <sinew/scene.h>

namespace sinew::finishing {

[[nodiscard]] bool invertible(const glm::mat4& matrix);

/// The inverse, or the identity where there is none.
[[nodiscard]] glm::mat4 undone(const glm::mat4& matrix);

/// Copies each mesh that is used with several skins, or with and without one. Returns each mesh's skin.
std::vector<Index> skins_of_meshes(Scene& scene);

/// Makes `nodes` weightless joints of each skin that has one of the `neighbours`, bound where the bind pose has them.
void join_skins(Scene& scene, std::span<const Index> nodes, const std::vector<bool>& neighbours);

/// Gives each influence its joint's entry of `places`.
void renumber_influences(Mesh& mesh, const std::vector<std::uint16_t>& places);

/// Takes weightless nodes out of every skin. A skin's only joint stays, and is then not `dropped`.
void leave_skins(Scene& scene, std::vector<bool>& dropped);

/// Takes their meshes, and the keys of their morph targets, from the `marked` nodes. Returns which of them then have no
/// purpose left.
std::vector<bool> take_meshes_from(Scene& scene, const std::vector<bool>& marked);

/// For each node, whether it has a mesh or weights.
[[nodiscard]] std::vector<bool> nodes_with_surface(const Scene& scene);

} // namespace sinew::finishing
