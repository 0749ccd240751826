#include "render/parts.h"

#include "platform/fail.h"
#include "render/materials.h"
#include "scene/geometry.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::drawing {
namespace {

/// The set of texture coordinates from which tangents must be made, or -1.
int missing_tangents(const Scene& scene, const Primitive& primitive) {
    if (primitive.material == none || !primitive.tangents.empty()) {
        return -1;
    }
    const Texture& texture = scene.materials[primitive.material].normal_texture;
    return texture.image == none ? -1 : texcoord_set_for(texture, primitive);
}

bool is_complete(const Scene& scene, const Primitive& primitive) {
    return primitive.topology == Topology::triangles && !primitive.normals.empty() &&
           missing_tangents(scene, primitive) < 0;
}

/// Four vertices for each line or point, which the vertex shader spreads by their tangents.
Primitive as_rectangles(const Primitive& source) {
    const std::size_t corners = corner_count(source.topology);
    std::vector<std::uint32_t> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<glm::vec4> tangents;
    for (std::size_t at = 0; at < source.indices.size(); at += corners) {
        const std::uint32_t from = source.indices[at];
        const std::uint32_t to = source.indices[at + corners - 1];
        const glm::vec3 along = unit_or(source.positions[to] - source.positions[from], {1, 0, 0});
        const auto first = static_cast<std::uint32_t>(vertices.size());
        vertices.insert(vertices.end(), {from, from, to, to});
        tangents.insert(tangents.end(), {{along, 1}, {along, -1}, {along, 2}, {along, -2}});
        indices.insert(indices.end(), {first, first + 1, first + 2, first + 2, first + 1, first + 3});
    }
    Primitive rectangles = gather_vertices(source, vertices);
    rectangles.topology = Topology::triangles;
    rectangles.indices = std::move(indices);
    rectangles.tangents = std::move(tangents);
    for (MorphTarget& target : rectangles.morph_targets) {
        target.tangents.clear();
    }
    return rectangles;
}

Primitive completed(const Scene& scene, const Primitive& source) {
    if (source.topology != Topology::triangles) {
        return as_rectangles(source);
    }
    Primitive primitive = source;
    if (primitive.normals.empty()) {
        make_normals(primitive);
    }
    if (const int set = missing_tangents(scene, primitive); set >= 0) {
        primitive.tangents = make_tangents(primitive, set);
    }
    return primitive;
}

void add_part(std::vector<Part>& parts, const Primitive& primitive, Topology topology,
              std::span<const std::uint16_t> joints) {
    if (primitive.indices.empty()) {
        return;
    }
    Bounds box;
    for (const glm::vec3& position : primitive.positions) {
        box.add(position);
    }
    parts.push_back({&primitive, topology, joints, box.centre()});
}

/// Each vertex's weight for each of a batch's four matrices.
std::vector<glm::vec4> weights_by_matrix(const Primitive& batch) {
    std::vector<glm::vec4> weights(batch.influences.size(), glm::vec4(0.0F));
    for (std::size_t vertex = 0; vertex < weights.size(); ++vertex) {
        for (int i = 0; i < 4; ++i) {
            weights[vertex][batch.influences[vertex].joints[i]] += batch.influences[vertex].weights[i];
        }
    }
    return weights;
}

/// The stream whose buffer holds the data of stream `index`.
std::size_t holder_of(std::size_t index, const Primitive& primitive) {
    switch (index) {
    case stream::texcoords0: return primitive.texcoords[0].empty() ? stream::texcoords1 : stream::texcoords0;
    case stream::texcoords1: return primitive.texcoords[1].empty() ? stream::texcoords0 : stream::texcoords1;
    case stream::weights: return stream::joints;
    case stream::extra_weights: return stream::extra_joints;
    default: return index;
    }
}

const GpuBuffer* upload_stream(Device& device, const Primitive& primitive, std::size_t index, BufferSlot& buffer) {
    switch (index) {
    case stream::positions: return buffer.fill(device, primitive.positions);
    case stream::normals: return buffer.fill(device, primitive.normals);
    case stream::tangents: return buffer.fill(device, primitive.tangents);
    case stream::colours: return buffer.fill(device, primitive.colours);
    case stream::texcoords0: return buffer.fill(device, primitive.texcoords[0]);
    case stream::texcoords1: return buffer.fill(device, primitive.texcoords[1]);
    case stream::joints: return buffer.fill(device, primitive.influences);
    case stream::extra_joints: return buffer.fill(device, primitive.extra_influences);
    default: return buffer.fill(device, weights_by_matrix(primitive));
    }
}

} // namespace

void Part::bind(Device& device, Draw& draw) {
    draw.indices =
        indices.get() != nullptr ? indices.get() : indices.fill(device, primitive->indices, BufferKind::indices);
    draw.count = primitive->indices.size();
    for (std::size_t index = 0; index < stream::count; ++index) {
        if (reads(draw.program, index) && draw.streams[index] == nullptr) {
            const std::size_t holder = holder_of(index, *primitive);
            BufferSlot& buffer = buffers[holder];
            draw.streams[index] =
                buffer.get() != nullptr ? buffer.get() : upload_stream(device, *primitive, holder, buffer);
        }
    }
}

MeshParts::MeshParts(const Scene& scene, const Mesh& mesh) : source_(&mesh) {
    if (!std::all_of(mesh.primitives.begin(), mesh.primitives.end(),
                     [&scene](const Primitive& primitive) { return is_complete(scene, primitive); })) {
        completed_ = std::make_unique<Mesh>(Mesh{mesh.name, {}, mesh.morph_names});
        for (const Primitive& primitive : mesh.primitives) {
            completed_->primitives.push_back(completed(scene, primitive));
        }
    }
    for (std::size_t i = 0; i < mesh.primitives.size(); ++i) {
        add_part(whole_, (completed_ ? *completed_ : mesh).primitives[i], mesh.primitives[i].topology, {});
    }
}

std::span<Part> MeshParts::batches(Warnings& warnings) {
    if (!partition_) {
        partition_ = std::make_unique<Partition>(partition(completed_ ? *completed_ : *source_, 4));
        for (const Batch& batch : partition_->batches) {
            add_part(batches_, batch.primitive, source_->primitives[batch.source].topology, batch.joints);
        }
        if (partition_->largest_loss > 0) {
            warn(warnings, WarningKind::approximated,
                 "geometry blending cut mesh \"{}\" into {} batches of four joints, and a "
                 "vertex lost up to {:.2g}% of its weight",
                 source_->name, batches_.size(), 100 * partition_->largest_loss);
        }
    }
    return batches_;
}

} // namespace sinew::drawing
