// The steps of `finish`. Each leaves alone what is already as it wants, so that finishing twice changes nothing.
#pragma once

#include "finishing/workpiece.h"

#include <sinew/finishing.h>

namespace sinew::finishing {

/// Whether the default pose stands above the origin, on Y = 0. `leeway` multiplies how far off it may be.
[[nodiscard]] bool stands_on_origin(const Body& body, float leeway = 1);

/// The skeleton's own node on the floor, where it can carry the travel and move nothing else; or `none`.
[[nodiscard]] Index own_root(const Scene& scene, const Body& body);

/// The first of the usual frame rates on whose frames all keys lie, or else the first.
[[nodiscard]] float keyed_rate(const Scene& scene);

/// Whether the clip's file has channels for it that the scene does not hold, and whose keys cannot be moved.
[[nodiscard]] bool has_kept_channels(const Clip& clip);

/// Adds the bones that are missing, hangs each bone from the one before, and sets the roles.
void complete_humanoid(Workpiece& work);

/// Unity's mapper takes for the hips any parent of theirs that has weights, or two branches with some. It also ignores
/// a bone without weights. These two need the roles.
void gather_under_hips(Workpiece& work);
void weigh_bare_bones(Scene& scene, int influences);

void drop_ends(Workpiece& work);
void face_front(Workpiece& work);
void set_rest_pose(Workpiece& work, RestPose pose);
void set_height(Workpiece& work, float height);
void centre_on_origin(Workpiece& work);
void add_root(Workpiece& work, const std::string& name);
/// `has_roles` says that `complete_humanoid` has run.
void rename_joints(Workpiece& work, JointNames names, bool has_roles);
void set_frame_rate(Scene& scene, float fps);
void mark_loops(Scene& scene, const Body& body, std::span<const std::string> known);

/// In the format of `original`. A lossy file stays one, or a smaller picture could be the larger file.
[[nodiscard]] std::vector<std::uint8_t> encoded_like(std::span<const std::uint8_t> original, const Picture& picture);
void shrink_textures(Scene& scene, int pixels, Warnings& warnings);

/// Takes joints out of the skins until `count` are left, and gives each one's weights to the joint above it.
void keep_joints(Workpiece& work, int count);

/// The two halves of merging. The first gives all the meshes one skin, and leaves their vertices in their order.
void share_one_skin(Workpiece& work);
void merge_meshes(Workpiece& work, std::optional<int> max_texture);

} // namespace sinew::finishing
