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

} // namespace

Scene lightened(Scene scene) {
    if (std::ranges::any_of(scene.meshes, [](const Mesh& mesh) {
            return std::ranges::count(mesh.primitives, Topology::triangles, &Primitive::topology) > 0;
        })) {
        simplify(scene, 0, 1.0F / film_side);
    }
    for (Mesh& mesh : scene.meshes) {
        cull_solids(mesh, scene);
    }
    return scene;
}

} // namespace drawing

Warnings render_preview(const Scene& scene, Index clip, const std::filesystem::path& path, const Progress& progress) {
    return render_to_file(
        drawing::lightened(scene), path,
        {.look = {.skinning = SkinningMode::cpu, .coarse_shadows = true}, .clip = clip, .progress = progress});
}

} // namespace sinew
