#include "hero.h"

#include "painting.h"
#include "surface_nets.h"

#include <algorithm>

namespace sinew::samples {
namespace {

/// In the order of `Paint`.
std::vector<Material> paints() {
    return {paint("Skin", 0xEDB48F, 0.6F),      paint("Hair", 0x7A3A20, 0.48F),     paint("Jacket", 0x1F9A9B, 0.7F),
            paint("Ribbing", 0x17707A, 0.85F),  paint("Shirt", 0xF4ECDC, 0.85F),    paint("Scarf", 0xE8553D, 0.8F),
            paint("Trousers", 0x39476B, 0.85F), paint("Turn-up", 0x8496BD, 0.85F),  paint("Leather", 0xA5642F, 0.5F),
            paint("Sole", 0xEFE5D0, 0.7F),      paint("Brass", 0xF2C666, 0.35F, 1), paint("Eye", 0xFFFFFF, 0.35F),
            paint("Iris", 0x3F8A66, 0.3F),      paint("Ink", 0x231512, 0.5F),       paint("Mouth", 0x7D2A2B, 0.6F)};
}

/// Warms the cheeks and the tip of the nose, through vertex colours.
void add_blush(Primitive& skin) {
    const auto spot = [](const glm::vec3& p, const glm::vec3& centre, float radius) {
        const glm::vec3 offset = (glm::vec3(std::abs(p.x), p.y, p.z) - centre) / radius;
        return std::exp(-glm::dot(offset, offset));
    };
    for (const glm::vec3& p : skin.positions) {
        const float blush = spot(p, {0.07F, 1.468F, 0.1F}, 0.026F) + 0.7F * spot(p, {0, 1.477F, 0.142F}, 0.015F);
        skin.colours.push_back(glm::mix(glm::vec4(1.0F), glm::vec4(1, 0.66F, 0.7F, 1), std::min(blush, 1.0F)));
    }
}

void append_vectors(std::vector<glm::vec3>& target, const std::vector<glm::vec3>& source, float side) {
    for (const glm::vec3& vector : source) {
        target.emplace_back(side * vector.x, vector.y, vector.z);
    }
}

} // namespace

void append(Mesh& mesh, Paint paint, const Primitive& source, float side) {
    const auto material = static_cast<Index>(paint);
    auto target = std::find_if(mesh.primitives.begin(), mesh.primitives.end(),
                               [&](const Primitive& primitive) { return primitive.material == material; });
    if (target == mesh.primitives.end()) {
        target = mesh.primitives.insert(target, {.material = material});
        target->morph_targets.resize(mesh.morph_names.size());
    }
    const auto first = static_cast<std::uint32_t>(target->positions.size());
    for (std::size_t i = 0; i < source.indices.size(); ++i) {
        target->indices.push_back(first + source.indices[side > 0 ? i : source.indices.size() - 1 - i]);
    }
    append_vectors(target->positions, source.positions, side);
    append_vectors(target->normals, source.normals, side);
    for (std::size_t i = 0; i < source.morph_targets.size(); ++i) {
        append_vectors(target->morph_targets[i].positions, source.morph_targets[i].positions, side);
    }
}

Scene bare_hero() {
    Mesh body{.name = "Body"};
    for (const std::vector<Part>& parts : {body_parts(), clothes_parts()}) {
        for (const Part& part : parts) {
            const Primitive surface = surface_of(part.shape, part.cell, part.triangles);
            append(body, part.paint, surface);
            if (part.pair) {
                append(body, part.paint, surface, -1);
            }
        }
    }
    add_blush(body.primitives.front());
    Mesh face = face_mesh();
    const std::vector<float> at_rest(face.morph_names.size());
    return {.nodes = {{.name = "Body", .mesh = 0}, {.name = "Face", .mesh = 1, .morph_weights = at_rest}},
            .meshes = {std::move(body), std::move(face)},
            .materials = paints()};
}

} // namespace sinew::samples
