// One material in the place of many, with their factors and textures baked into atlases.
#pragma once

#include <sinew/scene.h>

#include <optional>

namespace sinew::finishing {

/// Gives the primitives, which are not the scene's, a new material of the scene and texture coordinates for it. Those
/// that are see-through get a second one. A primitive that no atlas can serve keeps its own, with a warning.
void share_materials(Scene& scene, std::span<Primitive> primitives, std::optional<int> max_side, Warnings& warnings);

/// Whether an extension of the material has a texture, as a clear coat or a toon shade may.
[[nodiscard]] bool has_unread_textures(const Material& material);

} // namespace sinew::finishing
