// The simplify action: the library's edge collapse, through the plugin interface.
#include "mesh_tools.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <meshoptimizer.h>

#include <cstdint>
#include <numeric>
#include <string>

namespace mesh_tools {
namespace {

std::vector<SinewMorphTarget> read_targets(const SinewHost& host, SinewJob* job, SinewIndex mesh, const Patch& patch) {
    SinewMesh whole{sizeof whole};
    host.get_mesh(job, mesh, &whole);
    std::vector<SinewMorphTarget> targets(whole.morph_count, {sizeof(SinewMorphTarget)});
    for (std::size_t i = 0; i < targets.size(); ++i) {
        host.get_morph_target(job, mesh, patch.index, static_cast<SinewIndex>(i), &targets[i]);
    }
    return targets;
}

/// Gives a primitive these indices, and only the vertices that they use.
void replace_patch(const SinewHost& host, SinewJob* job, SinewIndex mesh, Patch patch, std::vector<unsigned> indices) {
    host.get_primitive(job, mesh, patch.index, &patch.primitive);
    SinewPrimitive& primitive = patch.primitive;
    std::vector<unsigned> remap(primitive.vertex_count);
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), remap.size());
    const auto count = static_cast<std::uint32_t>(
        meshopt_optimizeVertexFetchRemap(remap.data(), indices.data(), indices.size(), remap.size()));
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());

    std::vector<std::vector<std::byte>> arrays;
    const auto gather = [&]<typename Item>(const Item*& values, std::size_t width) {
        if (values != nullptr) {
            std::byte* gathered = arrays.emplace_back(count * width * sizeof(Item)).data();
            meshopt_remapVertexBuffer(gathered, values, remap.size(), width * sizeof(Item), remap.data());
            values = reinterpret_cast<const Item*>(gathered);
        }
    };
    gather(primitive.positions, 3);
    gather(primitive.normals, 3);
    gather(primitive.tangents, 4);
    gather(primitive.colours, 4);
    for (int set = 0; set < 2; ++set) {
        gather(primitive.texcoords[set], 2);
        gather(primitive.influences[set], 1);
    }
    primitive.vertex_count = count;
    primitive.index_count = indices.size();
    primitive.indices = indices.data();

    const auto targets = static_cast<SinewIndex>(read_targets(host, job, mesh, patch).size());
    for (SinewIndex i = 0; i < targets; ++i) {
        SinewMorphTarget target{sizeof target};
        host.get_morph_target(job, mesh, patch.index, i, &target);
        gather(target.positions, 3);
        gather(target.normals, 3);
        gather(target.tangents, 3);
        target.vertex_count = count;
        host.set_morph_target(job, mesh, patch.index, i, &target);
    }
    host.set_primitive(job, mesh, patch.index, &primitive);
}

std::size_t count_triangles(const std::vector<Patch>& patches) {
    return std::accumulate(patches.begin(), patches.end(), std::size_t(0),
                           [](std::size_t sum, const Patch& patch) { return sum + patch.primitive.index_count / 3; });
}

/// Skinned meshes are taken to be stored in one space.
std::vector<std::vector<bool>> rims_to_keep(const SinewHost& host, SinewJob* job) {
    std::vector<sinew::finishing::PlacedSoup> meshes(host.count(job, SINEW_MESHES, SINEW_NONE));
    for (SinewIndex mesh = 0; mesh < std::ssize(meshes); ++mesh) {
        meshes[mesh].soup = soup_of(read_patches(host, job, mesh));
    }
    std::vector<glm::mat4> model(host.count(job, SINEW_NODES, SINEW_NONE));
    for (SinewIndex index = 0; index < std::ssize(model); ++index) {
        SinewNode node{sizeof node};
        host.get_node(job, index, &node);
        const auto& [place, turn, scale] = node.local;
        const glm::mat4 above = node.parent == SINEW_NONE ? glm::mat4(1) : model[node.parent];
        model[index] = glm::scale(glm::translate(above, glm::make_vec3(place)) *
                                      glm::mat4_cast(glm::quat(turn[3], turn[0], turn[1], turn[2])),
                                  glm::make_vec3(scale));
        if (node.mesh != SINEW_NONE) {
            meshes[node.mesh].placements.push_back(node.skin == SINEW_NONE ? model[index] : glm::mat4(1));
        }
    }
    return shared_rims(meshes);
}

} // namespace

void simplify(const SinewHost& host, SinewJob* job, const SimplifySettings& settings) {
    std::size_t before = 0;
    std::size_t after = 0;
    const std::vector<std::vector<bool>> rims = rims_to_keep(host, job);
    const auto meshes = static_cast<SinewIndex>(rims.size());
    for (SinewIndex mesh = 0; mesh < meshes; ++mesh) {
        if (!host.progress(job, "Simplifying", static_cast<float>(mesh) / static_cast<float>(meshes))) {
            return;
        }
        std::vector<Patch> patches = read_patches(host, job, mesh);
        if (patches.empty()) {
            continue;
        }
        before += count_triangles(patches);
        for (Patch& patch : patches) {
            for (const SinewMorphTarget& target : read_targets(host, job, mesh, patch)) {
                patch.morph_positions.push_back(target.positions);
            }
        }
        std::vector<std::vector<unsigned>> kept = collapse(patches, rims[mesh], settings.ratio, settings.max_error);
        for (std::size_t p = 0; p < patches.size(); ++p) {
            if (!kept[p].empty()) { // A material that would vanish, such as a pupil's, keeps its triangles.
                replace_patch(host, job, mesh, patches[p], std::move(kept[p]));
            }
        }
        after += count_triangles(read_patches(host, job, mesh));
    }
    if (before == 0) {
        host.fail(job, "the model has no triangles");
        return;
    }
    host.log(&host, SINEW_LOG_INFO,
             ("kept " + std::to_string(after) + " of " + std::to_string(before) + " triangles").c_str());
    constexpr double near_enough = 0.05;
    if (static_cast<double>(after) > (settings.ratio + near_enough) * static_cast<double>(before)) {
        host.warn(job, ("stopped at " + std::to_string(100 * after / before) +
                        "% of the triangles, held by texture seams or by max-error")
                           .c_str());
    }
}

} // namespace mesh_tools
