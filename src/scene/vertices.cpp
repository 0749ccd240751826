#include "scene/geometry.h"

#include "platform/memory.h"

#include <algorithm>

namespace sinew {
namespace {

template <typename Value>
std::vector<Value> gathered(const std::vector<Value>& values, std::span<const std::uint32_t> vertices) {
    std::vector<Value> out = large_vector<Value>(values.empty() ? 0 : vertices.size());
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = values[vertices[i]];
    }
    return out;
}

std::vector<VertexAttribute> gathered_attributes(const std::vector<VertexAttribute>& attributes,
                                                 std::span<const std::uint32_t> vertices) {
    std::vector<VertexAttribute> out;
    for (const VertexAttribute& source : attributes) {
        const auto width = static_cast<std::size_t>(source.width);
        out.push_back({source.name, source.width, std::vector<float>(vertices.size() * width)});
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            std::copy_n(&source.values[vertices[i] * width], width, &out.back().values[i * width]);
        }
    }
    return out;
}

} // namespace

Primitive gather_vertices(const Primitive& source, std::span<const std::uint32_t> vertices) {
    Primitive out{
        .topology = source.topology,
        .material = source.material,
        .positions = gathered(source.positions, vertices),
        .normals = gathered(source.normals, vertices),
        .tangents = gathered(source.tangents, vertices),
        .colours = gathered(source.colours, vertices),
        .texcoords = {gathered(source.texcoords[0], vertices), gathered(source.texcoords[1], vertices)},
        .influences = gathered(source.influences, vertices),
        .extra_influences = gathered(source.extra_influences, vertices),
        .attributes = gathered_attributes(source.attributes, vertices),
        .kept = source.kept,
    };
    for (const MorphTarget& target : source.morph_targets) {
        out.morph_targets.push_back({gathered(target.positions, vertices), gathered(target.normals, vertices),
                                     gathered(target.tangents, vertices),
                                     gathered_attributes(target.attributes, vertices)});
    }
    return out;
}

std::vector<std::uint32_t> renumber_by_first_use(std::span<std::uint32_t> indices, std::size_t vertex_count) {
    constexpr std::uint32_t unused = ~0U;
    std::vector<std::uint32_t> numbers(vertex_count, unused);
    std::vector<std::uint32_t> sources;
    for (std::uint32_t& index : indices) {
        if (numbers[index] == unused) {
            numbers[index] = static_cast<std::uint32_t>(sources.size());
            sources.push_back(index);
        }
        index = numbers[index];
    }
    return sources;
}

} // namespace sinew
