// Changing a skin's bind pose, while its surface moves as before.
#pragma once

#include <sinew/animation.h>

namespace sinew::finishing {

/// Makes `pose` the default pose and the bind pose. Clips get keys for what they left to the old default.
void rebind(Scene& scene, const Pose& pose);

/// Stores each skinned mesh as the bind pose shows it, in the scene's space, where engines look for it.
void settle_skins(Scene& scene);

/// Moves the bind pose of a settled scene whose nodes have all moved by `change`.
void move_bind_pose(Scene& scene, const glm::mat4& change);

} // namespace sinew::finishing
