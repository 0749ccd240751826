#include "outfit.h"

#include "painting.h"
#include "solids.h"

#include <glm/gtc/matrix_transform.hpp>

#include <cmath>

namespace sinew::samples {
namespace {

/// A point of a sheet, from two shares: across it, and down it.
using Sheet = std::function<glm::vec3(float across, float down)>;

/// The band of a sheet between two shares of the way down.
Primitive band_of(const Sheet& sheet, Index material, const glm::vec2& down, const glm::uvec2& cells) {
    constexpr float step = 1e-3F;
    Primitive band{.material = material};
    for (std::uint32_t row = 0; row <= cells.y; ++row) {
        for (std::uint32_t column = 0; column <= cells.x; ++column) {
            const glm::vec2 share = glm::vec2(column, row) / glm::vec2(cells);
            const float u = share.x;
            const float v = glm::mix(down.x, down.y, share.y);
            const auto corner = static_cast<std::uint32_t>(band.positions.size());
            band.positions.push_back(sheet(u, v));
            band.normals.push_back(
                glm::normalize(glm::cross(sheet(u, v + step) - sheet(u, v), sheet(u + step, v) - sheet(u - step, v))));
            if (row < cells.y && column < cells.x) {
                const std::uint32_t under = corner + cells.x + 1;
                band.indices.insert(band.indices.end(), {corner, under, under + 1, corner, under + 1, corner + 1});
            }
        }
    }
    return band;
}

/// Cloth with a border along its hem.
Scene cloth_scene(const char* name, const Sheet& sheet, std::uint32_t colour, std::uint32_t columns) {
    constexpr float border = 0.92F;
    Scene scene{
        .nodes = {{.name = name, .mesh = 0}},
        .meshes = {{name,
                    {band_of(sheet, 0, {0, border}, {columns, 20}), band_of(sheet, 1, {border, 1}, {columns, 2})}}},
        .materials = {paint(name, colour, 0.85F), paint("Border", 0xF2C666, 0.7F)}};
    for (Material& material : scene.materials) {
        material.double_sided = true;
    }
    return scene;
}

} // namespace

Scene sword() {
    Primitive steel{.material = 0};
    add_lathed(steel, glm::scale(glm::mat4(1), {0.22F, 1, 1}),
               {{0, 0.075F}, {0.03F, 0.075F}, {0.024F, 0.68F}, {0, 0.76F}}, 4);
    Primitive brass{.material = 1};
    add_block(brass, glm::translate(glm::mat4(1), {0, 0.072F, 0}), {0.026F, 0.02F, 0.17F}, 0.006F);
    add_lathed(brass, glm::mat4(1), {{0, -0.112F}, {0.016F, -0.106F}, {0.023F, -0.09F}, {0.016F, -0.074F}, {0, -0.07F}},
               12);
    Primitive leather{.material = 2};
    add_lathed(leather, glm::mat4(1), {{0.012F, -0.075F}, {0.015F, 0}, {0.013F, 0.065F}}, 12);
    return {.nodes = {{.name = "Sword", .mesh = 0}},
            .meshes = {{"Sword", {steel, brass, leather}}},
            .materials = {paint("Steel", 0xD5DBE3, 0.35F, 0.7F), paint("Brass", 0xF2C666, 0.35F, 1),
                          paint("Grip", 0x5A3319, 0.6F)}};
}

Scene skirt() {
    const Sheet sheet = [](float across, float down) {
        constexpr float pleats = 16;
        const float bearing = glm::two_pi<float>() * (across < 1 ? across : across - 1);
        const float flare = std::pow(down, 0.75F);
        const glm::vec2 radii = glm::mix(glm::vec2(0.14F, 0.106F), glm::vec2(0.275F, 0.235F), flare) +
                                0.012F * down * std::cos(pleats * bearing);
        return glm::vec3(radii.x * std::sin(bearing), glm::mix(0.93F, 0.47F, down),
                         radii.y * std::cos(bearing) - 0.002F);
    };
    return cloth_scene("Skirt", sheet, 0xB5323C, 96);
}

Scene cape() {
    const Sheet sheet = [](float across, float down) {
        constexpr float folds = 5;
        const float shoulder = 1 - std::exp(-14 * down); // It spreads quickly from the neck, and then falls.
        const float bearing = glm::pi<float>() + (2 * across - 1) * glm::mix(1.35F, 1.0F, shoulder);
        const glm::vec2 radii = glm::vec2(0.095F) + shoulder * glm::vec2(0.115F, 0.032F) +
                                down * glm::vec2(0.12F, 0.17F) +
                                0.014F * down * std::cos(glm::two_pi<float>() * folds * across);
        return glm::vec3(radii.x * std::sin(bearing), glm::mix(1.335F, 0.55F, down),
                         radii.y * std::cos(bearing) - 0.012F);
    };
    return cloth_scene("Cape", sheet, 0x5B3A8C, 40);
}

} // namespace sinew::samples
