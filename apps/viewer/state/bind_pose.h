// Moving the joints of a skeleton that came with its file.
#pragma once

#include <sinew/scene.h>

#include <map>

namespace sinew::viewer {

/// Gives nodes new places in the bind pose. No other node moves, nor does the surface. Joints keep their axes, and
/// clips their turns.
void move_in_bind_pose(Scene& scene, const std::map<Index, glm::vec3>& places);

} // namespace sinew::viewer
