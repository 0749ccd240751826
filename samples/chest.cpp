#include "chest.h"

#include "solids.h"
#include "textures.h"

namespace sinew::samples {
namespace {

constexpr float chest_width = 0.8F;
constexpr float chest_depth = 0.5F;
constexpr float chest_height = 0.4F;
constexpr float board = 0.03F; // Thickness.
constexpr float strap_x = 0.24F;
constexpr float quarter_turn = glm::half_pi<float>();

struct Chest {
    Primitive wood{.material = 0};
    Primitive iron{.material = 1};
    Primitive gold{.material = 2};
    Primitive crystal{.material = 3};
};

glm::mat4 at(const glm::vec3& position, const glm::vec3& angles = glm::vec3(0.0F)) {
    return to_matrix(Transform{.translation = position, .rotation = glm::quat(angles)});
}

/// A rivet whose head faces +Z.
void add_rivet(Chest& chest, const glm::mat4& place) {
    add_lathed(chest.gold, place * at({0, 0, 0}, {quarter_turn, 0, 0}), {{0.011F, 0}, {0.008F, 0.006F}, {0, 0.009F}},
               8);
}

/// A wall that faces +Z: boards, iron rims, and upright straps at each of `straps` and its mirror image.
void add_wall(Chest& chest, const glm::mat4& place, float width, std::initializer_list<float> straps) {
    constexpr int boards = 4;
    constexpr float board_height = chest_height / boards;
    for (int i = 0; i < boards; ++i) {
        const float y = (static_cast<float>(i) + 0.5F) * board_height;
        add_block(chest.wood, place * at({0, y, -board / 2}), {width - 0.004F, board_height, board}, 0.006F);
    }
    for (const float y : {0.024F, chest_height - 0.018F}) {
        add_block(chest.iron, place * at({0, y, -0.012F}), {width + 0.012F, 0.048F, 0.048F}, 0.005F);
    }
    for (const float strap : straps) {
        for (const float x : {strap, -strap}) {
            add_block(chest.iron, place * at({x, chest_height / 2, 0}), {0.058F, chest_height - 0.02F, 0.016F}, 0.004F);
            for (const float y : {0.1F, 0.2F, 0.3F}) {
                add_rivet(chest, place * at({x, y, 0.008F}));
            }
        }
    }
}

void add_handle(Chest& chest, const glm::mat4& wall) {
    std::vector<glm::vec2> profile;
    for (int i = 0; i <= 8; ++i) {
        const float angle = quarter_turn * static_cast<float>(i) / 2;
        profile.emplace_back(0.055F + 0.009F * std::cos(angle), 0.009F * std::sin(angle));
    }
    add_lathed(chest.gold, wall * at({0, 0.215F, 0.024F}, {quarter_turn - 0.15F, 0, 0}), profile, 20);
    add_block(chest.iron, wall * at({0, 0.27F, 0.012F}), {0.045F, 0.045F, 0.04F}, 0.01F);
}

void add_box(Chest& chest) {
    for (const float side : {1.0F, -1.0F}) {
        add_wall(chest, at({0, 0, side * chest_depth / 2}, {0, (1 - side) * quarter_turn, 0}), chest_width,
                 {strap_x, chest_width / 2 - 0.022F});
        const glm::mat4 end = at({side * chest_width / 2, 0.001F, 0}, {0, side * quarter_turn, 0});
        add_wall(chest, end, chest_depth, {chest_depth / 2 - 0.022F});
        add_handle(chest, end);
    }
    add_block(chest.wood, at({0, 0.03F, 0}), {chest_width - board, board, chest_depth - board}, 0.004F);
    const glm::mat4 lock = at({0, 0.3F, chest_depth / 2 + 0.006F});
    add_block(chest.gold, lock, {0.11F, 0.13F, 0.026F}, 0.009F);
    add_lathed(chest.iron, lock * at({0, 0.008F, 0}, {quarter_turn, 0, 0}),
               {{0.015F, 0}, {0.015F, 0.015F}, {0, 0.015F}}, 12);
    add_block(chest.iron, lock * at({0, -0.016F, 0.007F}), {0.013F, 0.04F, 0.015F}, 0.001F);
}

/// Half a barrel, hinged on the back wall.
void add_lid(Chest& chest) {
    constexpr int staves = 7;
    constexpr float radius = chest_depth / 2;
    constexpr float step = 2 * quarter_turn / staves;
    const glm::mat4 lid = at({0, chest_height + 0.008F, -radius}, {-1.0F, 0, 0}) * at({0, 0, radius});
    for (int i = 0; i < staves; ++i) {
        const glm::mat4 stave = lid * at({0, 0, 0}, {-(static_cast<float>(i) + 0.5F) * step, 0, 0});
        add_block(chest.wood, stave * at({0, 0, radius - 0.022F}), {chest_width - 0.004F, radius * step, board},
                  0.006F);
        for (const float x : {strap_x, -strap_x, chest_width / 2 - 0.022F, 0.022F - chest_width / 2}) {
            add_rivet(chest, stave * at({x, 0, radius + 0.005F}));
        }
    }
    const auto add_arch = [&](Primitive& target, float x, float inner, float outer, float half) {
        add_lathed(target, lid * at({x, 0, 0}, {0, 0, quarter_turn}) * at({0, 0, 0}, {0, quarter_turn, 0}),
                   {{inner, -half}, {outer, -half}, {outer, half}, {inner, half}, {inner, -half}}, 21, 0.5F);
    };
    for (const float side : {1.0F, -1.0F}) {
        add_arch(chest.iron, side * strap_x, radius - 0.044F, radius + 0.006F, 0.029F);
        add_arch(chest.iron, side * (chest_width / 2 - 0.022F), radius - 0.044F, radius + 0.006F, 0.029F);
        add_arch(chest.wood, side * (chest_width / 2 - 0.018F), 0.01F, radius - 0.02F, board / 2);
        add_block(chest.iron, lid * at({0, 0.014F, side * (radius - 0.016F)}), {chest_width + 0.02F, 0.052F, 0.06F},
                  0.005F);
        add_block(chest.iron, lid * at({side * (chest_width / 2 - 0.02F), 0.014F, 0}), {0.064F, 0.05F, chest_depth},
                  0.005F);
    }
    add_block(chest.gold, lid * at({0, -0.005F, radius + 0.018F}), {0.05F, 0.1F, 0.014F}, 0.005F);
}

void add_coin(Chest& chest, const glm::vec3& position, const glm::vec3& tilt) {
    add_lathed(chest.gold, at(position, tilt), {{0, 0}, {0.03F, 0}, {0.03F, 0.007F}, {0, 0.007F}}, 12);
}

void add_treasure(Chest& chest) {
    constexpr int columns = 14;
    constexpr int rows = 8;
    add_block(chest.gold, at({0, 0.31F, 0}), {chest_width - board, 0.06F, chest_depth - board}, 0.004F);
    for (int i = 0; i < 2 * columns * rows; ++i) {
        const glm::vec2 cell = glm::vec2(i % columns, i / columns % rows) + glm::vec2(scatter(i, 1), scatter(i, 2));
        const glm::vec2 place = 2.0F * cell / glm::vec2(columns, rows) - 1.0F;
        const float heap = 0.08F * (1 - place.x * place.x) * (1 - place.y * place.y) + 0.02F * scatter(i, 3);
        add_coin(chest, {0.34F * place.x, 0.345F + heap, 0.19F * place.y},
                 {0.8F * scatter(i, 4) - 0.3F, 0, 0.8F * scatter(i, 5) - 0.4F});
    }
    for (int i = 0; i < 9; ++i) {
        const glm::vec2 spot = i < 5 ? glm::vec2(0.2F, 0.37F) + 0.008F * glm::vec2(scatter(i, 6), scatter(i, 7))
                                     : glm::vec2(0.075F * static_cast<float>(i - 7), 0.31F + 0.12F * scatter(i, 8));
        add_coin(chest, {spot.x, i < 5 ? 0.0072F * static_cast<float>(i) : 0.0F, spot.y}, {0, scatter(i, 9), 0});
    }
    for (int i = 0; i < 7; ++i) {
        const float length = i == 0 ? 0.27F : 0.13F + 0.08F * scatter(i, 10);
        const float radius = 0.16F * length;
        add_lathed(chest.crystal, at({-0.1F, 0.36F, 0.02F}, {i == 0 ? 0.1F : 0.7F, 1.05F * static_cast<float>(i), 0}),
                   {{0.6F * radius, 0}, {radius, 0.78F * length}, {0, length}}, 6);
    }
}

} // namespace

Scene treasure_chest() {
    Chest chest;
    add_box(chest);
    add_lid(chest);
    add_treasure(chest);
    const Surface wood = wood_surface();
    const Surface iron = iron_surface();
    return {.nodes = {{.name = "Chest", .mesh = 0}},
            .meshes = {{.name = "Chest", .primitives = {chest.wood, chest.iron, chest.gold, chest.crystal}}},
            .materials =
                {{.name = "Oak", .roughness = 0.65F, .base_colour_texture = {0}, .normal_texture = {1}},
                 {.name = "Iron", .metallic = 1, .roughness = 0.45F, .base_colour_texture = {2}, .normal_texture = {3}},
                 {.name = "Gold", .base_colour = {1, 0.6F, 0.12F, 1}, .metallic = 0.75F, .roughness = 0.35F},
                 {.name = "Crystal",
                  .base_colour = {0.02F, 0.3F, 0.5F, 1},
                  .roughness = 0.15F,
                  .emissive = {0.01F, 0.2F, 0.4F}}},
            .images = {wood.colour, wood.normal, iron.colour, iron.normal}};
}

} // namespace sinew::samples
