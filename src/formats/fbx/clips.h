// Baking takes into clips.
#pragma once

#include "formats/fbx/meshes.h"

namespace sinew::fbx {

/// Gives the scene, which has its nodes and meshes, a clip for each take. Returns what they could not carry.
[[nodiscard]] Warnings add_clips(const Source& source, const Hierarchy& hierarchy,
                                 std::span<const Deformation> deformations, std::span<const Take> takes, Scene& scene);

} // namespace sinew::fbx
