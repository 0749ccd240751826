#include "textures.h"

#include <sinew/transform.h>

#include <functional>

namespace sinew::samples {
namespace {

/// Value noise on a lattice of `cells` that wraps around the unit square.
float noise(const glm::vec2& uv, const glm::ivec2& cells) {
    const glm::vec2 at = glm::fract(uv) * glm::vec2(cells);
    const glm::ivec2 low(at);
    const glm::vec2 t = glm::smoothstep(0.0F, 1.0F, at - glm::vec2(low));
    const auto corner = [&](int x, int y) { return scatter((low.x + x) % cells.x, (low.y + y) % cells.y + cells.y); };
    return glm::mix(glm::mix(corner(0, 0), corner(1, 0), t.x), glm::mix(corner(0, 1), corner(1, 1), t.x), t.y);
}

struct Texel {
    glm::vec3 colour; ///< sRGB.
    float height;     ///< In texels.
};

void add_pixel(Picture& picture, const glm::vec3& colour) {
    const glm::vec3 bytes = glm::round(255.0F * glm::clamp(colour, 0.0F, 1.0F));
    for (const float channel : {bytes.x, bytes.y, bytes.z, 255.0F}) {
        picture.rgba.push_back(static_cast<std::uint8_t>(channel));
    }
}

Surface bake(const std::string& name, int side, const std::function<Texel(const glm::vec2&)>& pattern) {
    std::vector<Texel> texels;
    texels.reserve(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i) {
        texels.push_back(pattern(glm::vec2(i % side, i / side) / static_cast<float>(side)));
    }
    const auto height = [&](int x, int y) { return texels[(y + side) % side * side + (x + side) % side].height; };
    Picture colour{side, side};
    Picture normal{side, side};
    for (int i = 0; i < side * side; ++i) {
        const int x = i % side;
        const int y = i / side;
        const glm::vec3 facing(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2);
        add_pixel(colour, texels[i].colour);
        add_pixel(normal, 0.5F + 0.5F * glm::normalize(facing));
    }
    return {{name + "_colour", encode_png(colour)}, {name + "_normal", encode_png(normal)}};
}

} // namespace

float scatter(int a, int b) {
    std::uint32_t bits = static_cast<std::uint32_t>(a) * 0x9E3779B1U + static_cast<std::uint32_t>(b) * 0x85EBCA77U;
    bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
    bits = (bits ^ (bits >> 12U)) * 0x297A2D39U;
    return static_cast<float>(bits >> 8U) / (1U << 24U);
}

Surface wood_surface() {
    return bake("wood", 512, [](const glm::vec2& uv) {
        const float ring = glm::fract(22 * uv.y + 3.5F * noise(uv, {2, 6}) + 0.5F * noise(uv, {7, 17}));
        const float late_wood = glm::smoothstep(0.3F, 0.88F, ring) * (1 - glm::smoothstep(0.88F, 1.0F, ring));
        const float fibre = noise(uv, {10, 230});
        const float darkness = 0.4F * late_wood + 0.3F * fibre + 0.3F * noise(uv, {2, 9});
        return Texel{glm::mix(glm::vec3(0.72F, 0.48F, 0.26F), glm::vec3(0.33F, 0.18F, 0.09F), darkness),
                     -0.8F * late_wood - 0.5F * fibre};
    });
}

Surface iron_surface() {
    return bake("iron", 256, [](const glm::vec2& uv) {
        const float dents = noise(uv, {26, 26});
        const float rust = glm::smoothstep(0.6F, 0.9F, 0.65F * noise(uv, {9, 9}) + 0.35F * noise(uv, {47, 47}));
        const glm::vec3 steel = glm::vec3(0.42F, 0.43F, 0.47F) * (0.9F + 0.2F * dents);
        return Texel{glm::mix(steel, glm::vec3(0.45F, 0.28F, 0.17F), 0.7F * rust), 1.3F * dents};
    });
}

} // namespace sinew::samples
