// Laplacian smoothing of skin weights, with each neighbour counted by its nearness.
#include "mesh_tools.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace mesh_tools {
namespace {

/// Copies of a vertex along a seam are one of these, so they stay alike. Parts that only touch differ in their weights.
struct SkinVertex {
    std::array<float, 3> position{};
    std::array<SinewInfluences, 2> influences{};
};

struct Pull {
    std::uint16_t joint;
    float weight;
};

std::vector<SkinVertex> read_skin_vertices(const std::vector<Patch>& patches) {
    std::vector<SkinVertex> vertices;
    for (const Patch& patch : patches) {
        const SinewPrimitive& primitive = patch.primitive;
        for (std::size_t i = 0; i < primitive.vertex_count; ++i) {
            const float* xyz = primitive.positions + 3 * i;
            vertices.push_back({{xyz[0] + 0.0F, xyz[1] + 0.0F, xyz[2] + 0.0F},
                                {primitive.influences[0][i],
                                 primitive.influences[1] != nullptr ? primitive.influences[1][i] : SinewInfluences{}}});
        }
    }
    return vertices;
}

std::vector<std::vector<unsigned>> find_neighbours(const std::vector<Patch>& patches,
                                                   const std::vector<unsigned>& welded, std::size_t count) {
    std::vector<std::vector<unsigned>> neighbours(count);
    for (const Patch& patch : patches) {
        const std::uint32_t* indices = patch.primitive.indices;
        for (std::size_t at = 0; at < patch.primitive.index_count; ++at) {
            const unsigned a = welded[patch.first_vertex + indices[at]];
            const unsigned b = welded[patch.first_vertex + indices[at % 3 == 2 ? at - 2 : at + 1]];
            neighbours[a].push_back(b);
            neighbours[b].push_back(a);
        }
    }
    return neighbours;
}

void add_pulls(std::vector<Pull>& pulls, const SkinVertex& vertex, float share) {
    for (const SinewInfluences& four : vertex.influences) {
        for (int slot = 0; slot < 4 && four.weights[slot] > 0; ++slot) {
            const auto same = std::ranges::find(pulls, four.joints[slot], &Pull::joint);
            (same != pulls.end() ? *same : pulls.emplace_back(Pull{four.joints[slot], 0})).weight +=
                share * four.weights[slot];
        }
    }
}

SkinVertex smoothed(const std::vector<SkinVertex>& vertices, SkinVertex vertex, const std::vector<unsigned>& neighbours,
                    float strength, std::size_t limit) {
    const auto nearness = [&](unsigned other) {
        const std::array<float, 3>& to = vertices[other].position;
        const double length = std::hypot(double(to[0]) - vertex.position[0], double(to[1]) - vertex.position[1],
                                         double(to[2]) - vertex.position[2]);
        return length > 0 ? 1 / length : 0;
    };
    double total = 0;
    for (const unsigned other : neighbours) {
        total += nearness(other);
    }
    if (total == 0) {
        return vertex;
    }
    std::vector<Pull> pulls;
    add_pulls(pulls, vertex, 1 - strength);
    for (const unsigned other : neighbours) {
        add_pulls(pulls, vertices[other], static_cast<float>(strength * nearness(other) / total));
    }
    std::ranges::stable_sort(pulls, std::greater(), &Pull::weight);
    pulls.resize(std::min(pulls.size(), limit));
    float sum = 0;
    for (const Pull& pull : pulls) {
        sum += pull.weight;
    }
    vertex.influences = {};
    for (std::size_t i = 0; i < pulls.size(); ++i) {
        vertex.influences[i / 4].joints[i % 4] = pulls[i].joint;
        vertex.influences[i / 4].weights[i % 4] = pulls[i].weight / sum;
    }
    return vertex;
}

void smooth_mesh(const SinewHost& host, SinewJob* job, SinewIndex mesh, const std::vector<Patch>& patches,
                 const SmoothSettings& settings) {
    const std::vector<SkinVertex> copies = read_skin_vertices(patches);
    std::vector<unsigned> welded(copies.size());
    std::vector<SkinVertex> vertices(meshopt_generateVertexRemap(welded.data(), nullptr, copies.size(), copies.data(),
                                                                 copies.size(), sizeof(SkinVertex)));
    meshopt_remapVertexBuffer(vertices.data(), copies.data(), copies.size(), sizeof(SkinVertex), welded.data());
    const std::vector<std::vector<unsigned>> neighbours = find_neighbours(patches, welded, vertices.size());
    // A mesh that keeps to four influences stays on the fast path.
    const bool has_eight =
        std::ranges::any_of(patches, [](const Patch& patch) { return patch.primitive.influences[1] != nullptr; });

    std::vector<SkinVertex> next(vertices.size());
    for (int pass = 0; pass < settings.passes; ++pass) {
        if (!host.progress(job, "Smoothing", static_cast<float>(pass) / static_cast<float>(settings.passes))) {
            return;
        }
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            next[i] = smoothed(vertices, vertices[i], neighbours[i], settings.strength, has_eight ? 8 : 4);
        }
        vertices.swap(next);
    }
    for (Patch patch : patches) {
        host.get_primitive(job, mesh, patch.index, &patch.primitive);
        std::array<std::vector<SinewInfluences>, 2> sets;
        for (std::size_t set = 0; set < 2; ++set) {
            for (std::size_t i = 0; i < patch.primitive.vertex_count; ++i) {
                sets[set].push_back(vertices[welded[patch.first_vertex + i]].influences[set]);
            }
            patch.primitive.influences[set] = sets[set].data();
        }
        host.set_primitive(job, mesh, patch.index, &patch.primitive);
    }
}

} // namespace

void smooth_weights(const SinewHost& host, SinewJob* job, const SmoothSettings& settings) {
    bool found = false;
    for (SinewIndex mesh = 0; mesh < host.count(job, SINEW_MESHES, SINEW_NONE); ++mesh) {
        const std::vector<Patch> patches = read_patches(host, job, mesh);
        if (!patches.empty() &&
            std::ranges::all_of(patches, [](const Patch& patch) { return patch.primitive.influences[0] != nullptr; })) {
            smooth_mesh(host, job, mesh, patches, settings);
            found = true;
        }
    }
    if (!found) {
        host.fail(job, "the model has no skin weights; \"sinew rig\" makes them");
    }
}

} // namespace mesh_tools
