#include "formats/facets.h"

#include "platform/memory.h"
#include "platform/parallel.h"

#include <algorithm>

namespace sinew::indexing {
namespace {

constexpr std::size_t corners_at_a_time = 4096; ///< For one thread: about 30 microseconds.

/// Some faces of one size, and where their vertices and indices start.
struct FacetBatch {
    std::span<Corner> corners;
    std::uint32_t size;
    std::size_t first_vertex;
    std::size_t first_index;
};

[[gnu::flatten]] void write_facets(const Attributes& attributes, const FacetBatch& batch, Triangulator& triangulator,
                                   Primitive& out) {
    const std::span<const glm::vec3> positions = attributes.positions;
    std::array<glm::vec3, corners_at_a_time / 3 + 1> normals;
    measure_faces(positions, face_list(batch.corners, batch.size), normals.data(), nullptr);
    const glm::vec3* next_normal = normals.data();
    std::uint32_t* index = &out.indices[batch.first_index];
    for (std::size_t first = 0; first < batch.corners.size(); first += batch.size) {
        const Face face = batch.corners.subspan(first, batch.size);
        const std::size_t vertex = batch.first_vertex + first;
        const glm::vec3 normal = *next_normal++;
        std::fill_n(&out.normals[vertex], face.size(), normal == glm::vec3(0.0F) ? glm::vec3(0, 1, 0) : normal);
        for (std::size_t i = 0; i < face.size(); ++i) {
            out.positions[vertex + i] = positions[face[i].position];
        }
        for (const std::uint32_t corner : triangulator.triangulate({&out.positions[vertex], face.size()})) {
            *index++ = static_cast<std::uint32_t>(vertex) + corner;
        }
    }
    for (std::size_t i = 0; !out.texcoords[0].empty() && i < batch.corners.size(); ++i) {
        out.texcoords[0][batch.first_vertex + i] = texcoord_of(attributes, batch.corners[i]);
    }
}

} // namespace

bool is_faceted(const Attributes& attributes, const Part& part) {
    std::size_t corners = 0;
    for (const Run& run : part.runs) {
        if (run.smoothing != smoothing_off ||
            (!attributes.normals.empty() && needed_attributes(run.corners).normal > 0)) {
            return false;
        }
        corners += run.corners.size();
    }
    // With as many corners as positions, the vertices may have to take the file's order.
    return part.topology == Topology::triangles && attributes.colours.empty() && corners != attributes.positions.size();
}

Primitive make_facets(const Attributes& attributes, const Part& part) {
    std::vector<FacetBatch> batches;
    std::size_t vertices = 0;
    std::size_t indices = 0;
    bool is_mapped = false;
    for (const Run& run : part.runs) {
        is_mapped = is_mapped || (!attributes.texcoords.empty() && needed_attributes(run.corners).texcoord > 0);
        const std::size_t most = (corners_at_a_time / run.size + 1) * run.size;
        for (std::size_t first = 0; first < run.corners.size(); first += most) {
            const std::size_t count = std::min(most, run.corners.size() - first);
            batches.push_back({run.corners.subspan(first, count), run.size, vertices, indices});
            vertices += count;
            indices += count / run.size * (run.size - 2) * 3;
        }
    }
    Primitive out{.material = part.material};
    // Most of the time that fresh memory takes is the kernel's, so the threads share that too.
    const std::size_t shares = vertices / corners_at_a_time + 1;
    parallel_for(4, shares > 1 ? 1 : 4, [&](std::size_t begin, std::size_t end) {
        for (std::size_t array = begin; array < end; ++array) {
            switch (array) {
            case 0: out.positions = large_vector<glm::vec3>(vertices); break;
            case 1: out.normals = large_vector<glm::vec3>(vertices); break;
            case 2: out.texcoords[0] = large_vector<glm::vec2>(is_mapped ? vertices : 0); break;
            default: out.indices = large_vector<std::uint32_t>(indices);
            }
        }
    });
    parallel_for(batches.size(), (batches.size() + shares - 1) / shares, [&](std::size_t begin, std::size_t end) {
        Triangulator triangulator;
        for (const FacetBatch& batch : std::span(batches).subspan(begin, end - begin)) {
            write_facets(attributes, batch, triangulator, out);
        }
    });
    return out;
}

} // namespace sinew::indexing
