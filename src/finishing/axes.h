// Giving nodes other axes, while every joint stays where it is and the surface moves as before.
#pragma once

#include <sinew/scene.h>

#include <map>

namespace sinew::finishing {

/// Takes out an exporter's change of units, above or at the hips. Returns whether there was one.
bool drop_unit_scales(Scene& scene, Index hips);

/// Gives every node a positive, even scale, and returns whether any lacked one. The default pose looks as it did. In a
/// clip, a bone that turned under an uneven scale now keeps its shape.
bool make_scales_even(Scene& scene);

/// Gives these nodes those axes in the default pose, at a scale of 1, and returns whether any had others. A scale above
/// the hips does not count.
bool set_axes(Scene& scene, const std::map<Index, glm::quat>& axes, Index hips);

/// Gives every node but a camera or a light the scene's own axes, as VRM 0.x demands.
void drop_rotations(Scene& scene);

} // namespace sinew::finishing
