// Levels of detail.
#include "finishing/collapse.h"
#include "platform/fail.h"
#include "rigging/weights/assembly.h"
#include "scene/geometry.h"

#include <sinew/finishing.h>

#include <meshoptimizer.h>

namespace sinew {
namespace {

template <typename Plain, typename Item>
const Plain* plain_array(const std::vector<Item>& items) {
    static_assert(sizeof(Item) % sizeof(Plain) == 0);
    return items.empty() ? nullptr : reinterpret_cast<const Plain*>(items.data());
}

std::vector<finishing::Patch> patches_of(const Mesh& mesh) {
    std::vector<finishing::Patch> patches;
    std::size_t vertices = 0;
    for (Index index = 0; index < std::ssize(mesh.primitives); ++index) {
        const Primitive& source = mesh.primitives[index];
        if (source.topology != Topology::triangles || source.indices.empty()) {
            continue;
        }
        finishing::Patch& patch = patches.emplace_back(finishing::Patch{index, vertices});
        SinewPrimitive& plain = patch.primitive;
        plain.vertex_count = static_cast<std::uint32_t>(source.positions.size());
        plain.index_count = source.indices.size();
        plain.indices = source.indices.data();
        plain.positions = plain_array<float>(source.positions);
        plain.normals = plain_array<float>(source.normals);
        plain.colours = plain_array<float>(source.colours);
        plain.texcoords[0] = plain_array<float>(source.texcoords[0]);
        plain.texcoords[1] = plain_array<float>(source.texcoords[1]);
        plain.influences[0] = plain_array<SinewInfluences>(source.influences);
        plain.influences[1] = plain_array<SinewInfluences>(source.extra_influences);
        for (const MorphTarget& target : source.morph_targets) {
            patch.morph_positions.push_back(plain_array<float>(target.positions));
        }
        vertices += source.positions.size();
    }
    return patches;
}

void keep_triangles(Primitive& primitive, std::vector<std::uint32_t> indices) {
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), primitive.positions.size());
    primitive = gather_vertices(primitive, renumber_by_first_use(indices, primitive.positions.size()));
    primitive.indices = std::move(indices);
}

std::vector<std::vector<bool>> rims_to_keep(const Scene& scene) {
    std::vector<finishing::PlacedSoup> meshes;
    meshes.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) {
        meshes.push_back({soup_of(patches_of(mesh))});
    }
    const std::vector<glm::mat4> placements = rigging::weights::mesh_placements(scene);
    for (std::size_t node = 0; node < placements.size(); ++node) {
        if (const Index mesh = scene.nodes[node].mesh; mesh != none) {
            meshes[mesh].placements.push_back(placements[node]);
        }
    }
    return shared_rims(meshes);
}

} // namespace

float simplify(Scene& scene, float ratio, float max_error) {
    if (!(ratio >= 0 && ratio <= 1 && max_error >= 0)) {
        fail(ErrorKind::bad_argument, "the share of triangles to keep is from 0 to 1 and an error is not negative");
    }
    std::size_t before = 0;
    std::size_t after = 0;
    const std::vector<std::vector<bool>> rims = rims_to_keep(scene);
    for (std::size_t index = 0; index < rims.size(); ++index) {
        Mesh& mesh = scene.meshes[index];
        const std::vector<finishing::Patch> patches = patches_of(mesh);
        if (patches.empty()) {
            continue;
        }
        std::vector<std::vector<unsigned>> kept = collapse(patches, rims[index], ratio, max_error);
        for (std::size_t i = 0; i < patches.size(); ++i) {
            Primitive& primitive = mesh.primitives[patches[i].index];
            before += primitive.indices.size();
            if (!kept[i].empty()) { // A material that would vanish, such as a pupil's, keeps its triangles.
                keep_triangles(primitive, std::move(kept[i]));
            }
            after += primitive.indices.size();
        }
    }
    if (before == 0) {
        fail(ErrorKind::failed, "it has no triangles to simplify");
    }
    return static_cast<float>(static_cast<double>(after) / static_cast<double>(before));
}

} // namespace sinew
