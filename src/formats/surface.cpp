#include "formats/surface.h"

#include "formats/numbers.h"
#include "platform/fail.h"
#include "scene/geometry.h"
#include "scene/srgb.h"

#include <sinew/animation.h>
#include <sinew/files.h>

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// NaN becomes 0.
float within_unit(float value) {
    return value > 0 ? std::min(value, 1.0F) : 0.0F;
}

} // namespace

Scene surface_to_write(const Scene& scene, const std::filesystem::path& path, std::string_view format,
                       Warnings& warnings) {
    Scene surface = posed(scene, default_pose(scene));
    if (surface.meshes.empty()) {
        fail(ErrorKind::unsupported, "{}: {} holds only meshes, and there is none; write .glb or .bvh for a motion",
             to_utf8(path), format);
    }
    bool morphs = false;
    bool second_texcoords = false;
    for (const Mesh& mesh : scene.meshes) {
        morphs = morphs || !mesh.morph_names.empty();
        for (const Primitive& primitive : mesh.primitives) {
            second_texcoords = second_texcoords || !primitive.texcoords[1].empty();
        }
    }
    for (const Mesh& mesh : surface.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            if (!std::ranges::all_of(primitive.positions, [](const glm::vec3& p) { return is_finite(p); })) {
                fail(ErrorKind::limit, "{}: {}", to_utf8(path), overflow_message);
            }
        }
    }
    std::string lost;
    for (const auto& [present, what] :
         {std::pair(!scene.skins.empty(), "skins"), std::pair(!scene.clips.empty(), "clips"),
          std::pair(morphs, "morph targets"), std::pair(second_texcoords, "second texture coordinates")}) {
        lost += present ? (lost.empty() ? "" : ", ") + std::string(what) : "";
    }
    if (!lost.empty()) {
        warn(warnings, WarningKind::left_out, "{}: {} holds only the posed surface; left out: {}", to_utf8(path),
             format, lost);
    }
    return surface;
}

Mesh& add_root_mesh(Scene& scene, std::string name) {
    scene.nodes.push_back({.name = name, .mesh = static_cast<Index>(scene.meshes.size())});
    return scene.meshes.emplace_back(Mesh{.name = std::move(name)});
}

bool is_finite(const glm::vec3& point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

void drop_colours_under_textures(Scene& scene, std::string_view file_name) {
    bool dropped = false;
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (!primitive.colours.empty() && !primitive.texcoords[0].empty() && primitive.material != none &&
                scene.materials[primitive.material].base_colour_texture.image != none) {
                primitive.colours.clear();
                dropped = true;
            }
        }
    }
    if (dropped) {
        warn(scene.warnings, WarningKind::left_out, "{}: leaving out the vertex colours of textured faces", file_name);
    }
}

glm::vec4 colour_from_srgb(const glm::vec4& srgb) {
    const auto linear = [](float value) { return within_unit(linear_from_srgb(value)); };
    return {linear(srgb.x), linear(srgb.y), linear(srgb.z), within_unit(srgb.w)};
}

glm::vec4 colour_to_srgb(const glm::vec4& linear) {
    const auto srgb = [](float value) { return within_unit(srgb_from_linear(value)); };
    return {srgb(linear.x), srgb(linear.y), srgb(linear.z), within_unit(linear.w)};
}

Texture leading_texture(const Scene& scene, Index material) {
    for (const auto slot : material_textures) {
        if (material != none && (scene.materials[material].*slot).image != none) {
            return scene.materials[material].*slot;
        }
    }
    return {};
}

std::vector<glm::vec2> baked_texcoords(const Primitive& primitive, const Texture& texture) {
    std::vector<glm::vec2> texcoords = primitive.texcoords[texture.texcoord_set];
    const float cosine = std::cos(texture.rotation);
    const float sine = std::sin(texture.rotation);
    for (glm::vec2& uv : texcoords) {
        const glm::vec2 scaled = uv * texture.scale;
        uv = {cosine * scaled.x + sine * scaled.y + texture.offset.x,
              1 - (cosine * scaled.y - sine * scaled.x + texture.offset.y)};
    }
    return texcoords;
}

} // namespace sinew
