#include "characters.h"

namespace sinew::test {
namespace {

TEST(Textures, ShrinkInProportionWithColourAveragedAsLight) {
    Picture stripes{8, 4, {}};
    for (int pixel = 0; pixel < 32; ++pixel) {
        const std::uint8_t value = pixel % 2 == 0 ? 0 : 255;
        stripes.rgba.insert(stripes.rgba.end(), {value, value, value, 255});
    }
    const Image image{"stripes", encode_png(stripes)};
    Scene scene{.materials = {{.base_colour_texture = {0}, .occlusion_texture = {1}}},
                .images = {image, image, {"packed", {0xAB, 'K', 'T', 'X'}}}};
    EXPECT_EQ(finished(scene, {.max_texture = 8}).images[0].bytes, image.bytes);
    const FinishReport report = finish(scene, {.max_texture = 4});
    const Picture colour = decode(scene.images[0]);
    EXPECT_EQ(std::pair(colour.width, colour.height), std::pair(4, 2));
    EXPECT_NEAR(colour.rgba[0], 188, 1); // Half of white's light, in sRGB.
    EXPECT_NEAR(decode(scene.images[1]).rgba[0], 128, 1);
    EXPECT_TRUE(contains(report.warnings, "\"packed\" keeps its size"));
}

TEST(Textures, ShrinkByAreaAndACutOutKeepsItsColourAtTheEdge) {
    const Picture line{3, 1, {255, 0, 0, 255, 0, 255, 0, 0, 0, 255, 0, 0}};
    Scene scene{.materials = {{}}, .images = {{.bytes = encode_png(line)}, {.bytes = encode_png(line)}}};
    scene.materials[0].base_colour_texture.image = 0;
    scene.materials[0].alpha_mode = AlphaMode::mask;
    finish(scene, {.max_texture = 2});
    EXPECT_EQ(decode(scene.images[0]).rgba, (std::vector<std::uint8_t>{255, 0, 0, 170, 0, 255, 0, 0}));
    EXPECT_EQ(decode(scene.images[1]).rgba, (std::vector<std::uint8_t>{170, 85, 0, 170, 0, 255, 0, 0}));
}

/// A flat strip of 40 by 10 squares, whose halves follow two joints. Its shape alone would let any edge collapse.
Scene hinged_strip() {
    Primitive strip;
    for (std::uint32_t vertex = 0; vertex < 41 * 11; ++vertex) {
        const std::uint32_t x = vertex % 41;
        const std::uint32_t y = vertex / 41;
        strip.positions.emplace_back(static_cast<float>(x) / 20 - 1, static_cast<float>(y) / 20, 0);
        strip.influences.push_back({{static_cast<std::uint16_t>(x > 20), 0, 0, 0}, {1, 0, 0, 0}});
        if (x < 40 && y < 10) {
            strip.indices.insert(strip.indices.end(),
                                 {vertex, vertex + 1, vertex + 41, vertex + 1, vertex + 42, vertex + 41});
        }
    }
    strip.morph_targets.push_back({.positions = std::vector(strip.positions.size(), y_axis)});
    return {.nodes = {{.name = "A"}, {.name = "B", .parent = 0}, {.mesh = 0, .skin = 0, .morph_weights = {0}}},
            .meshes = {{.primitives = {strip}, .morph_names = {"Rise"}}},
            .skins = {{.joints = {0, 1}, .inverse_binds = {glm::mat4(1), glm::mat4(1)}}}};
}

TEST(Simplify, KeepsTheSkinAndTheEdgesAtAJoint) {
    Scene scene = hinged_strip();
    const float left = simplify(scene, 0.05F);
    validate(scene);
    const Primitive& strip = scene.meshes[0].primitives[0];
    EXPECT_LE(left, 0.05F);
    EXPECT_FLOAT_EQ(left, static_cast<float>(strip.indices.size()) / 2400);
    EXPECT_EQ(strip.morph_targets.at(0).positions.size(), strip.positions.size());
    for (std::size_t i = 0; i < strip.positions.size(); ++i) {
        EXPECT_EQ(strip.influences[i].joints[0], strip.positions[i].x > 0.01F ? 1 : 0);
    }
    EXPECT_TRUE(std::ranges::any_of(strip.positions, [](const glm::vec3& p) { return std::abs(p.x) < 0.06F; }));
    EXPECT_TRUE(contains(error_of([&] { simplify(scene, 2); }), "from 0 to 1"));
    Scene bones = biped({.flesh = false});
    EXPECT_TRUE(contains(error_of([&] { simplify(bones, 0.5F); }), "no triangles"));
}

} // namespace
} // namespace sinew::test
