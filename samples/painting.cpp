#include "painting.h"

namespace sinew::samples {
namespace {

struct CutCorner {
    glm::vec3 position;
    glm::vec3 normal;
    float distance;
};

void add_fan(Primitive& target, const std::vector<CutCorner>& corners) {
    const auto first = static_cast<std::uint32_t>(target.positions.size());
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
        target.positions.push_back(corners[i].position);
        target.normals.push_back(corners[i].normal);
        if (i >= 2) {
            target.indices.insert(target.indices.end(), {first, first + i - 1, first + i});
        }
    }
}

/// The share of the way from a point within `region` to one outside at which it ends.
float border(const Shape& region, const glm::vec3& within, const glm::vec3& outside) {
    float t = 0.5F;
    for (int halving = 2; halving < 9; ++halving) {
        t += std::ldexp(region(glm::mix(within, outside, t)) < 0 ? 1.0F : -1.0F, -halving);
    }
    return t;
}

} // namespace

Material paint(const char* name, std::uint32_t srgb, float roughness, float metallic) {
    const glm::vec3 colour = glm::vec3(srgb >> 16U, (srgb >> 8U) & 255U, srgb & 255U) / 255.0F;
    return {.name = name,
            .base_colour = {glm::pow(colour, glm::vec3(2.2F)), 1},
            .metallic = metallic,
            .roughness = roughness};
}

Primitive cut_out(Primitive& surface, const Shape& region) {
    std::vector<CutCorner> corners;
    for (std::size_t i = 0; i < surface.positions.size(); ++i) {
        corners.push_back({surface.positions[i], surface.normals[i], region(surface.positions[i])});
    }
    Primitive inside;
    Primitive outside{.material = surface.material};
    for (std::size_t first = 0; first < surface.indices.size(); first += 3) {
        std::array<std::vector<CutCorner>, 2> parts;
        for (std::size_t k = 0; k < 3; ++k) {
            const CutCorner& from = corners[surface.indices[first + k]];
            const CutCorner& to = corners[surface.indices[first + (k + 1) % 3]];
            parts[from.distance < 0 ? 0 : 1].push_back(from);
            if ((from.distance < 0) != (to.distance < 0)) {
                // Always from the inner end, so that the edge's two triangles get the very same point.
                const CutCorner& a = from.distance < 0 ? from : to;
                const CutCorner& b = from.distance < 0 ? to : from;
                const float t = border(region, a.position, b.position);
                for (std::vector<CutCorner>& part : parts) {
                    part.push_back(
                        {glm::mix(a.position, b.position, t), glm::normalize(glm::mix(a.normal, b.normal, t)), 0});
                }
            }
        }
        add_fan(inside, parts[0]);
        add_fan(outside, parts[1]);
    }
    surface = std::move(outside);
    return inside;
}

} // namespace sinew::samples
