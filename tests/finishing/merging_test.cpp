#include "random_rigs.h"

#include <algorithm>

namespace sinew::test {
namespace {

/// Two by two pixels: red and green above blue and white.
Image four_colours(std::uint8_t alpha_of_white = 255) {
    return {"four",
            encode_png({2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, alpha_of_white}})};
}

/// One mesh for each material. Square i lies from x = i to i + 1, and has texture coordinates from `low` to `high`.
Scene squares_of(std::vector<Material> materials, const glm::vec2& low = {0, 0}, const glm::vec2& high = {1, 1}) {
    Scene scene{.materials = std::move(materials), .images = {four_colours(), four_colours(0)}};
    for (Index i = 0; i < std::ssize(scene.materials); ++i) {
        Primitive square{
            .material = i, .indices = {0, 1, 2, 1, 3, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}};
        square.texcoords[0] = {low, {high.x, low.y}, {low.x, high.y}, high};
        scene.meshes.push_back({.primitives = {square}});
        scene.nodes.push_back({.local = {static_cast<float>(i) * x_axis}, .mesh = i});
    }
    return scene;
}

/// The bytes of the merged material's texture at a point of one of those squares.
glm::ivec4 texel_at(const Scene& scene, Texture Material::*slot, std::size_t square, const glm::vec2& point) {
    const Primitive& merged = scene.meshes.at(0).primitives.at(0);
    const Picture picture = decode(scene.images.at((scene.materials.at(merged.material).*slot).image));
    const glm::vec2 texcoord =
        glm::mix(merged.texcoords[0].at(4 * square), merged.texcoords[0].at(4 * square + 3), point);
    const glm::ivec2 pixel(texcoord * glm::vec2(picture.width, picture.height));
    const std::uint8_t* rgba = &picture.rgba.at(4 * (static_cast<std::size_t>(pixel.y) * picture.width + pixel.x));
    return {rgba[0], rgba[1], rgba[2], rgba[3]};
}

TEST(Merge, BakesFactorsAndTexturesIntoOneMaterial) {
    const Scene after =
        finished(squares_of({{.base_colour = {0.5F, 1, 1, 0.2F}, .metallic = 1, .base_colour_texture = {0}},
                             {.base_colour = {0, 0, 0.2F, 1}, .roughness = 0.2F, .emissive = {4, 2, 0}}}),
                 {.merge = true});
    ASSERT_EQ(after.materials.size(), 1U);
    EXPECT_EQ(after.nodes.size(), 1U);
    EXPECT_TRUE(close(after.meshes.at(0).primitives.at(0).positions.at(7), {2, 1, 0}));
    EXPECT_EQ(texel_at(after, &Material::base_colour_texture, 0, {0.25F, 0.25F}), glm::ivec4(188, 0, 0, 255));
    EXPECT_EQ(texel_at(after, &Material::base_colour_texture, 0, {0.75F, 0.25F}), glm::ivec4(0, 255, 0, 255));
    EXPECT_EQ(texel_at(after, &Material::base_colour_texture, 1, {0.5F, 0.5F}), glm::ivec4(0, 0, 124, 255));
    EXPECT_EQ(texel_at(after, &Material::metallic_roughness_texture, 0, {0, 0}), glm::ivec4(255, 153, 255, 255));
    EXPECT_EQ(texel_at(after, &Material::metallic_roughness_texture, 1, {0, 0}), glm::ivec4(255, 51, 0, 255));
    EXPECT_EQ(texel_at(after, &Material::emissive_texture, 1, {0, 0}), glm::ivec4(255, 188, 0, 255));
    EXPECT_EQ(after.materials[0].emissive, glm::vec3(4));
    EXPECT_EQ(after.materials[0].normal_texture.image, none);
    EXPECT_EQ(after.images.size(), 3U);
}

TEST(Merge, UnrollsTexturesThatRepeatOrAreMirroredOrMoved) {
    const Scene after = finished(squares_of({{.base_colour_texture = {.image = 0}},
                                             {.base_colour_texture = {.image = 0, .wrap_u = Wrap::mirror}},
                                             {.base_colour_texture = {.image = 0, .offset = {0.5F, 0}}}},
                                            {100, -7}, {102, -6}),
                                 {.merge = true});
    const glm::ivec4 red(255, 0, 0, 255);
    const glm::ivec4 green(0, 255, 0, 255);
    const std::array<std::array<glm::ivec4, 4>, 3> rows{
        {{red, green, red, green}, {red, green, green, red}, {green, red, green, red}}};
    for (std::size_t i = 0; i < 12; ++i) {
        const glm::vec2 point((static_cast<float>(i % 4) + 0.5F) / 4, 0.25F);
        EXPECT_EQ(texel_at(after, &Material::base_colour_texture, i / 4, point), rows[i / 4][i % 4]) << i;
    }
}

TEST(Merge, CutsOutWhatWasCutOutAndLeavesGlassApart) {
    Scene scene = squares_of({{.base_colour_texture = {1}},
                              {.base_colour = {1, 1, 1, 0.3F},
                               .alpha_mode = AlphaMode::mask,
                               .alpha_cutoff = 0.2F,
                               .base_colour_texture = {1}},
                              {.name = "glass", .base_colour = {1, 1, 1, 0.3F}, .alpha_mode = AlphaMode::blend}});
    EXPECT_TRUE(contains(finish(scene, {.merge = true}).warnings, "\"glass\", takes a second draw call"));
    ASSERT_EQ(scene.materials.size(), 2U);
    EXPECT_EQ(scene.materials[0].alpha_mode, AlphaMode::mask);
    EXPECT_EQ(scene.materials[1].base_colour.a, 0.3F);
    EXPECT_EQ(texel_at(scene, &Material::base_colour_texture, 0, {0.75F, 0.75F}).a, 255);
    EXPECT_LT(texel_at(scene, &Material::base_colour_texture, 1, {0.75F, 0.75F}).a, 128);
    EXPECT_GT(texel_at(scene, &Material::base_colour_texture, 1, {0.25F, 0.75F}).a, 128);
}

TEST(Merge, MakesNoAtlasForMaterialsThatAreAlike) {
    const Scene before =
        squares_of({{.base_colour_texture = {0}}, {.name = "copy", .base_colour_texture = {0}}}, {0, 0}, {50, 50});
    const Scene after = finished(before, {.merge = true});
    ASSERT_EQ(after.images.size(), 1U);
    EXPECT_EQ(after.images[0].bytes, before.images[0].bytes);
    EXPECT_EQ(after.meshes.at(0).primitives.at(0).texcoords[0].at(7), glm::vec2(50));
}

TEST(Merge, KeepsMorphTargetsAndJoinsThoseThatMoveAlike) {
    Scene before = squares_of({{}, {}, {}});
    before.clips.push_back({.name = "talk"});
    for (Index i = 0; i < 3; ++i) {
        before.meshes[i].morph_names = {"smile"};
        before.meshes[i].primitives[0].morph_targets = {{.positions = std::vector(4, z_axis)}};
        before.nodes[i].morph_weights = {0};
        before.clips[0].tracks.push_back(
            {i, Property::morph_weights, Interpolation::linear, {0, i < 2 ? 1 : 0.5F}, {0, 1}});
    }
    const Scene after = finished(before, {.merge = true});
    EXPECT_EQ(after.meshes.at(0).morph_names, (std::vector<std::string>{"smile", "smile_2"}));
    Pose pose;
    sample(after, after.clips.at(0), 0.25F, pose);
    const std::vector<glm::vec3> points = posed(after, pose).meshes.at(0).primitives.at(0).positions;
    EXPECT_TRUE(close({points.at(0).z, points.at(4).z, points.at(8).z}, {0.25F, 0.25F, 0.5F}));
}

TEST(Merge, GivesOneSkinToPropsAndToMeshesThatWereBoundElsewhere) {
    Scene before = biped();
    add_stride(before, "walk", 1);
    before.skins.push_back(before.skins[0]);
    before.skins[1].inverse_binds[find_node(before, "LeftFoot")][3].x += 0.2F;
    before.nodes.push_back({.name = "Coat", .mesh = 0, .skin = 1});
    before.meshes.push_back(squares_of({{}}).meshes[0]);
    before.meshes[1].primitives[0].material = none;
    before.nodes.push_back(
        {.name = "Spur", .parent = find_node(before, "LeftLeg"), .local = {.scale = {-1, 1, 1}}, .mesh = 1});
    const Scene after = finished(before, {.merge = true});
    ASSERT_EQ(after.skins.size(), 1U);
    ASSERT_EQ(after.meshes.size(), 1U);
    EXPECT_EQ(after.meshes[0].primitives.size(), 1U);
    Pose pose;
    sample(before, before.clips[0], 0.3F, pose);
    std::vector<glm::vec3> wanted;
    for (const Mesh& mesh : posed(before, pose).meshes) {
        wanted.insert(wanted.end(), mesh.primitives[0].positions.begin(), mesh.primitives[0].positions.end());
    }
    sample(after, after.clips[0], 0.3F, pose);
    EXPECT_TRUE(std::ranges::equal(wanted, posed(after, pose).meshes[0].primitives[0].positions,
                                   [](const glm::vec3& a, const glm::vec3& b) { return glm::distance(a, b) < 1e-4F; }));
}

} // namespace
} // namespace sinew::test
