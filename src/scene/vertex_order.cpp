#include "scene/geometry.h"

#include <meshoptimizer.h>

#include <numeric>

namespace sinew {
namespace {

/// Each of a primitive's vertex arrays that is not empty.
std::vector<meshopt_Stream> vertex_streams(const Primitive& primitive) {
    std::vector<meshopt_Stream> streams;
    const auto add = [&streams](const auto&... arrays) {
        const auto add_one = [&streams](const auto& array) {
            if (!array.empty()) {
                streams.push_back({array.data(), sizeof array[0], sizeof array[0]});
            }
        };
        (add_one(arrays), ...);
    };
    const auto add_attributes = [&streams](const std::vector<VertexAttribute>& attributes) {
        for (const VertexAttribute& attribute : attributes) {
            const std::size_t size = sizeof(float) * attribute.width;
            streams.push_back({attribute.values.data(), size, size});
        }
    };
    add_attributes(primitive.attributes);
    add(primitive.positions, primitive.normals, primitive.tangents, primitive.colours, primitive.texcoords[0],
        primitive.texcoords[1], primitive.influences, primitive.extra_influences);
    for (const MorphTarget& target : primitive.morph_targets) {
        add(target.positions, target.normals, target.tangents);
        add_attributes(target.attributes);
    }
    return streams;
}

/// Points every index at the first of the vertices that are equal in all arrays.
void merge_equal_vertices(Primitive& primitive) {
    // meshoptimizer compares 16 arrays at most, so each pass takes the last one's classes as its first array.
    constexpr std::size_t arrays_a_pass = 15;
    const std::vector<meshopt_Stream> streams = vertex_streams(primitive);
    const std::size_t count = primitive.positions.size();
    std::vector<std::uint32_t> classes(count);
    std::vector<std::uint32_t> all((count + 2) / 3 * 3); // It takes whole triangles only.
    std::iota(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count), 0U);
    for (std::size_t first = 0; first < streams.size(); first += arrays_a_pass) {
        const std::vector<std::uint32_t> earlier = classes;
        std::vector<meshopt_Stream> pass{{earlier.data(), sizeof earlier[0], sizeof earlier[0]}};
        const auto next = std::span(streams).subspan(first, std::min(arrays_a_pass, streams.size() - first));
        pass.insert(pass.end(), next.begin(), next.end());
        meshopt_generateVertexRemapMulti(classes.data(), all.data(), all.size(), count, pass.data(), pass.size());
    }
    std::vector<std::uint32_t> first_of_class(count);
    for (auto vertex = static_cast<std::uint32_t>(count); vertex-- > 0;) {
        first_of_class[classes[vertex]] = vertex;
    }
    for (std::uint32_t& index : primitive.indices) {
        index = first_of_class[classes[index]];
    }
}

} // namespace

void optimize_vertex_order(Scene& scene) {
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            merge_equal_vertices(primitive);
            std::vector<std::uint32_t> indices = std::move(primitive.indices);
            // Blended triangles are drawn in their author's order.
            const bool blended =
                primitive.material != none && scene.materials[primitive.material].alpha_mode == AlphaMode::blend;
            if (primitive.topology == Topology::triangles && !blended) {
                meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), primitive.positions.size());
            }
            primitive = gather_vertices(primitive, renumber_by_first_use(indices, primitive.positions.size()));
            primitive.indices = std::move(indices);
        }
    }
}

} // namespace sinew
