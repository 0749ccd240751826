// Changing a skin's bind pose, while its surface moves as before.
#pragma once

#include <sinew/animation.h>

namespace sinew::finishing {

/// `pose` with a scale of 1 on the nodes that a scale of next to nothing hides.
[[nodiscard]] Pose with_hidden_shown(const Scene& scene, Pose pose);

/// Makes `pose` the default pose and the bind pose; what it hides is bound at full size. Clips get keys for what they
/// left to the old default, but for those that are marked in `layers`.
void rebind(Scene& scene, const Pose& pose, const std::vector<bool>& layers = {});

void transform_mesh(Mesh& mesh, const glm::mat4& change);

/// The same with a matrix for each vertex.
void transform_vertices(Mesh& mesh, const std::function<glm::mat4(const Primitive&, std::size_t vertex)>& change_of);

/// Stores each skinned mesh as the bind pose shows it, in the scene's space, where engines look for it.
void settle_skins(Scene& scene);

/// Moves the bind pose of a settled scene whose nodes have all moved by `change`.
void move_bind_pose(Scene& scene, const glm::mat4& change);

} // namespace sinew::finishing
