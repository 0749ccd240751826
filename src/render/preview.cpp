#include "render/preview.h"

#include "geometry/soup.h"
#include "render/materials.h"

#include <sinew/finishing.h>
#include <sinew/render.h>

#include <algorithm>

namespace sinew {
namespace drawing {
namespace {

bool is_opaque_surface(const Primitive& primitive, const Scene& scene) {
    const Material& material = material_of(primitive, scene.materials);
    return primitive.topology == Topology::triangles && material.alpha_mode == AlphaMode::opaque &&
           material.transmission == 0;
}

/// Joined at its seams.
Soup opaque_surface(const Mesh& mesh, const Scene& scene) {
    Soup soup;
    for (const Primitive& primitive : mesh.primitives) {
        if (!is_opaque_surface(primitive, scene)) {
            continue;
        }
        const auto first = static_cast<std::uint32_t>(soup.points.size());
        soup.points.insert(soup.points.end(), primitive.positions.begin(), primitive.positions.end());
        const std::vector<std::uint32_t>& corners = primitive.indices;
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            soup.triangles.push_back({first + corners[i], first + corners[i + 1], first + corners[i + 2]});
        }
    }
    const std::vector<std::uint32_t> copies = first_copies(soup.points);
    for (Triangle& triangle : soup.triangles) {
        triangle = {copies[triangle[0]], copies[triangle[1]], copies[triangle[2]]};
    }
    return soup;
}

/// Moves the triangles of its solid pieces to primitives of their own, which are single-sided.
void cull_solids(Mesh& mesh, Scene& scene) {
    const std::vector<bool> solid = solid_triangles(opaque_surface(mesh, scene));
    std::size_t triangle = 0;
    std::vector<Primitive> split;
    for (Primitive& primitive : mesh.primitives) {
        if (is_opaque_surface(primitive, scene)) {
            std::vector<std::uint32_t> closed;
            std::vector<std::uint32_t> open;
            for (auto corner = primitive.indices.begin(); corner != primitive.indices.end(); corner += 3) {
                std::copy_n(corner, 3, std::back_inserter(solid[triangle++] ? closed : open));
            }
            if (Material material = material_of(primitive, scene.materials); material.double_sided && !closed.empty()) {
                primitive.indices = std::move(open);
                material.double_sided = false;
                Primitive& solids = split.emplace_back(primitive);
                solids.indices = std::move(closed);
                solids.material = static_cast<Index>(scene.materials.size());
                scene.materials.push_back(std::move(material));
            }
        }
        if (!primitive.indices.empty()) {
            split.push_back(std::move(primitive));
        }
    }
    mesh.primitives = std::move(split);
}

/// A draw has one winding, so a piece on a mirrored joint may show its back.
bool may_mirror_a_joint(const Scene& scene) {
    const auto is_negative = [](float number) { return number < 0; };
    const auto flips_node = [](const Node& node) { return glm::any(glm::lessThan(node.local.scale, glm::vec3(0))); };
    const auto flips_skin = [&](const Skin& skin) {
        return std::ranges::any_of(skin.inverse_binds, is_negative,
                                   [](const glm::mat4& matrix) { return glm::determinant(matrix); });
    };
    const auto flips_track = [&](const Track& track) {
        return track.property == Property::scale && std::ranges::any_of(track.values, is_negative);
    };
    return std::ranges::any_of(scene.nodes, flips_node) || std::ranges::any_of(scene.skins, flips_skin) ||
           std::ranges::any_of(scene.clips,
                               [&](const Clip& clip) { return std::ranges::any_of(clip.tracks, flips_track); });
}

/// Simplifying goes by shape, and would wipe out what is painted on the vertices.
bool may_lose_triangles(const Primitive& primitive) {
    return primitive.topology == Topology::triangles &&
           std::ranges::adjacent_find(primitive.colours, std::not_equal_to()) == primitive.colours.end();
}

} // namespace

Scene lightened(const Scene& scene) {
    constexpr float unseen_error = 1.0F / 3 / film_side; // With a whole pixel, the shading of a face changes.
    Scene light = scene;
    if (std::ranges::any_of(
            scene.meshes, [](const Mesh& mesh) { return std::ranges::any_of(mesh.primitives, may_lose_triangles); })) {
        simplify(light, 0, unseen_error);
    }
    const bool culls = !may_mirror_a_joint(scene);
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        const std::vector<Primitive>& whole = scene.meshes[mesh].primitives;
        for (std::size_t i = 0; i < whole.size(); ++i) {
            if (!may_lose_triangles(whole[i])) {
                light.meshes[mesh].primitives[i] = whole[i];
            }
        }
        if (culls) {
            cull_solids(light.meshes[mesh], light);
        }
    }
    return light;
}

} // namespace drawing

Warnings render_preview(const Scene& scene, Index clip, const std::filesystem::path& path, const Progress& progress) {
    return render_to_file(
        drawing::lightened(scene), path,
        {.look = {.skinning = SkinningMode::cpu, .coarse_shadows = true}, .clip = clip, .progress = progress});
}

} // namespace sinew
