// The steps of `finish`. Each reads the body anew, since the one before may have moved any node.
#pragma once

#include "rigging/body/body.h"

#include <sinew/finishing.h>

namespace sinew::finishing {

/// Whether the body stands above the origin, on Y = 0, and whether it faces +Z. Both are of the default pose.
[[nodiscard]] bool stands_on_origin(const rigging::Body& body);
[[nodiscard]] bool faces_front(const rigging::Body& body);

/// A blow also ends as it began. What tells a loop from it is the name, or motion that flows through the seam.
[[nodiscard]] bool is_loop(const Scene& scene, const rigging::Body& body, const Clip& clip);

void face_front(Scene& scene);
void set_rest_pose(Scene& scene, RestPose pose);
void set_height(Scene& scene, float height);
void centre_on_origin(Scene& scene);
void add_root(Scene& scene, Warnings& warnings);
void drop_ends(Scene& scene);
void rename_joints(Scene& scene, JointNames names);
void mark_loops(Scene& scene, std::span<const std::string> known);
void set_frame_rate(Scene& scene, float fps);
void shrink_textures(Scene& scene, int pixels, Warnings& warnings);

} // namespace sinew::finishing
