// What the formats that hold only a surface share: OBJ, PLY and STL.
#pragma once

#include <sinew/scene.h>

#include <filesystem>

namespace sinew {

/// The surface in its default pose, with a warning for each kind of thing that `format` has no place for. Throws
/// `unsupported` where the scene has no mesh.
[[nodiscard]] Scene surface_to_write(const Scene& scene, const std::filesystem::path& path, std::string_view format,
                                     Warnings& warnings);

/// Adds a root node that holds one primitive.
void add_surface(Scene& scene, std::string name, Primitive primitive);

/// Vertex colours are sRGB in these formats, as scanners and painting tools write them. Both clamp to 0..1, and leave
/// alpha linear.
[[nodiscard]] glm::vec4 colour_from_srgb(const glm::vec4& srgb);
[[nodiscard]] glm::vec4 colour_to_srgb(const glm::vec4& linear);

/// The texture whose mapping a writer bakes into the coordinates: the first that `material` has.
[[nodiscard]] Texture leading_texture(const Scene& scene, Index material);

/// The coordinates at which `texture` is sampled, with the origin at the bottom left. Empty where there are none.
[[nodiscard]] std::vector<glm::vec2> baked_texcoords(const Primitive& primitive, const Texture& texture);

} // namespace sinew
