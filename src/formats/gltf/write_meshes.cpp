#include "formats/gltf/export.h"
#include "platform/fail.h"
#include "scene/finite.h"
#include "scene/geometry.h"
#include "scene/influences.h"

#include <algorithm>

namespace sinew::gltf {
namespace {

template <typename Value, typename Change>
std::vector<Value> each_changed(std::vector<Value> values, Change change) {
    std::ranges::transform(values, values.begin(), change);
    return values;
}

glm::vec3 exact_unit(const glm::vec3& direction) {
    return std::abs(glm::dot(direction, direction) - 1) < 1e-5F ? direction : unit_or(direction, {0, 1, 0});
}

/// A material may not sample coordinates that its primitive lacks, and the sets may not skip a number.
std::size_t texcoord_sets(const Scene& scene, const Primitive& primitive) {
    std::size_t sets = primitive.texcoords[1].empty() ? static_cast<std::size_t>(!primitive.texcoords[0].empty()) : 2;
    for (const VertexAttribute& attribute : primitive.attributes) {
        sets = attribute.name.starts_with("TEXCOORD_") ? 2 : sets;
    }
    for (const auto slot : material_textures) {
        const Texture texture = primitive.material == none ? Texture{} : scene.materials[primitive.material].*slot;
        sets = std::max<std::size_t>(sets, texture.image == none ? 0 : texture.texcoord_set + 1);
    }
    return sets;
}

/// The weights must sum to 1 within a float's precision, and no joint may appear twice.
void write_influences(BufferWriter& buffer, const Primitive& primitive, nlohmann::json& attributes) {
    Primitive exact;
    exact.influences.resize(primitive.influences.size());
    for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
        VertexWeights weights = vertex_weights(primitive, vertex);
        set_influences(exact, vertex, weights);
    }
    int number = 0;
    for (const std::vector<Influences>* set : {&exact.influences, &exact.extra_influences}) {
        std::vector<std::uint32_t> joints;
        std::vector<glm::vec4> weights;
        for (const Influences& four : *set) {
            joints.insert(joints.end(), four.joints.begin(), four.joints.end());
            weights.push_back(four.weights);
        }
        if (!set->empty()) {
            attributes[fmt::format("JOINTS_{}", number)] = buffer.add_integers(joints, 4, Use::vertices);
            attributes[fmt::format("WEIGHTS_{}", number++)] = buffer.add_floats(weights, Use::vertices);
        }
    }
}

void write_others(BufferWriter& buffer, const std::vector<VertexAttribute>& others, nlohmann::json& attributes) {
    for (const VertexAttribute& other : others) {
        if (!attributes.contains(other.name)) {
            attributes[other.name] = buffer.add_floats(other.values, Use::vertices, other.width);
        }
    }
}

/// A mesh gets the names of its morph targets among its extras. A primitive does only where it had them.
void write_target_names(const Mesh& mesh, nlohmann::json& owner, bool always) {
    const bool has_extras = owner.contains("extras");
    const bool had_names = has_extras && owner["extras"].is_object() && owner["extras"].erase("targetNames") > 0;
    if (!mesh.morph_names.empty() && (had_names || (always && (!has_extras || owner["extras"].is_object())))) {
        owner["extras"]["targetNames"] = mesh.morph_names;
    }
}

nlohmann::json write_attributes(Export& file, const Primitive& primitive) {
    BufferWriter& buffer = file.buffer;
    nlohmann::json attributes;
    attributes["POSITION"] = buffer.add_positions(primitive.positions);
    if (!primitive.normals.empty()) {
        const std::vector<glm::vec3>& normals = primitive.normals;
        attributes["NORMAL"] = all_unit(&normals[0].x, 3, normals.size(), 1e-5F)
                                   ? buffer.add_floats(normals, Use::vertices)
                                   : buffer.add_floats(each_changed(normals, exact_unit), Use::vertices);
    }
    if (!primitive.tangents.empty()) {
        const auto exact = [](const glm::vec4& t) { return glm::vec4(exact_unit(t), t.w < 0 ? -1.0F : 1.0F); };
        attributes["TANGENT"] = buffer.add_floats(each_changed(primitive.tangents, exact), Use::vertices);
    }
    if (!primitive.colours.empty()) {
        const auto in_range = [](const glm::vec4& colour) { return glm::clamp(colour, 0.0F, 1.0F); };
        attributes["COLOR_0"] = buffer.add_floats(each_changed(primitive.colours, in_range), Use::vertices);
    }
    for (std::size_t set = 0, sets = texcoord_sets(file.scene, primitive); set < sets; ++set) {
        const std::vector<glm::vec2>& given = primitive.texcoords[set];
        const std::vector<glm::vec2> zeros(given.empty() ? primitive.positions.size() : 0, glm::vec2(0.0F));
        attributes[fmt::format("TEXCOORD_{}", set)] = buffer.add_floats(given.empty() ? zeros : given, Use::vertices);
    }
    write_influences(buffer, primitive, attributes);
    write_others(buffer, primitive.attributes, attributes);
    return attributes;
}

nlohmann::json write_primitive(Export& file, const Primitive& primitive) {
    const bool triangles = primitive.topology == Topology::triangles;
    nlohmann::json out = file.carrier.members(primitive.kept);
    out["attributes"] = write_attributes(file, primitive);
    out["indices"] = file.buffer.add_integers(primitive.indices, 1, triangles ? Use::triangles : Use::indices);
    if (!triangles) {
        out["mode"] = static_cast<std::size_t>(primitive.topology == Topology::lines ? Mode::lines : Mode::points);
    }
    if (primitive.material != none) {
        out["material"] = primitive.material;
    }
    const std::size_t count = primitive.positions.size();
    for (const MorphTarget& target : primitive.morph_targets) {
        nlohmann::json offsets;
        offsets["POSITION"] = file.buffer.add_offsets(target.positions, count);
        if (!target.normals.empty()) {
            offsets["NORMAL"] = file.buffer.add_offsets(target.normals, count);
        }
        if (!target.tangents.empty()) {
            offsets["TANGENT"] = file.buffer.add_offsets(target.tangents, count);
        }
        write_others(file.buffer, target.attributes, offsets);
        out["targets"].push_back(std::move(offsets));
    }
    return out;
}

} // namespace

void write_meshes(Export& file) {
    for (const Mesh& mesh : file.scene.meshes) {
        nlohmann::json out = start_item(file, mesh);
        for (const Primitive& primitive : mesh.primitives) {
            write_target_names(mesh, out["primitives"].emplace_back(write_primitive(file, primitive)), false);
        }
        write_target_names(mesh, out, true);
        file.root["meshes"].push_back(std::move(out));
    }
}

} // namespace sinew::gltf
