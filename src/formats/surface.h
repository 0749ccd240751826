// What the formats that hold only a surface share: OBJ, PLY and STL.
#pragma once

#include <sinew/scene.h>

#include <bit>
#include <filesystem>

namespace sinew {

/// The surface in its default pose, with a warning for each kind of thing that `format` has no place for. Throws
/// `unsupported` where the scene has no mesh.
[[nodiscard]] Scene surface_to_write(const Scene& scene, const std::filesystem::path& path, std::string_view format,
                                     Warnings& warnings);

/// Adds a root node with a mesh of the same name, which it returns.
Mesh& add_root_mesh(Scene& scene, std::string name);

[[nodiscard]] bool is_finite(const glm::vec3& point);

/// Photogrammetry tools write the same colours as a texture and at the vertices. Multiplied they would be too dark, so
/// the texture alone is kept, with a warning.
void drop_colours_under_textures(Scene& scene, std::string_view file_name);

/// Vertex colours are sRGB in these formats, as scanners and painting tools write them. Both clamp to 0..1, and leave
/// alpha linear.
[[nodiscard]] glm::vec4 colour_from_srgb(const glm::vec4& srgb);
[[nodiscard]] glm::vec4 colour_to_srgb(const glm::vec4& linear);

/// The texture whose mapping a writer bakes into the coordinates: the first that `material` has.
[[nodiscard]] Texture leading_texture(const Scene& scene, Index material);

/// The coordinates at which `texture` is sampled, with the origin at the bottom left. Empty where there are none.
[[nodiscard]] std::vector<glm::vec2> baked_texcoords(const Primitive& primitive, const Texture& texture);

/// Appends a number or a vector as it lies in memory, which is little-endian.
template <typename Value>
void append_bytes(std::string& out, const Value& value) {
    static_assert(std::endian::native == std::endian::little);
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

} // namespace sinew
