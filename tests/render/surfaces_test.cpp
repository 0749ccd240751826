#include "scenes.h"

#include <cmath>

namespace sinew::test {
namespace {

constexpr float half_light = 188 / 255.0F; ///< Linear 0.5 in sRGB.
const glm::quat half_turn(0, 0, 1, 0);

Scene one_square(const Material& material, const Transform& place = {}) {
    Scene scene;
    add_square(scene, material, place);
    return scene;
}

/// A square whose base colour texture is red and green above blue and white.
Scene tiled_square() {
    Scene scene = one_square(unlit(white));
    scene.materials[0].base_colour_texture = add_texture(scene, {red, green, blue, white});
    return scene;
}

glm::vec4 middle_of(const Scene& scene, View view = View::front) {
    return colour_at(drawn(scene, small_view(view)));
}

TEST(Surfaces, ATextureIsNeitherMirroredNorFlipped) {
    const Picture picture = drawn(tiled_square(), small_view());
    EXPECT_TRUE(same_colour(colour_at(picture, 0.25F, 0.25F), red));
    EXPECT_TRUE(same_colour(colour_at(picture, 0.75F, 0.25F), green));
    EXPECT_TRUE(same_colour(colour_at(picture, 0.25F, 0.75F), blue));
}

TEST(Surfaces, TextureCoordinatesAreScaledThenRotatedThenOffset) {
    Scene scene = tiled_square();
    Texture& texture = scene.materials[0].base_colour_texture;
    texture.scale = {0.5F, 1};
    texture.rotation = 1.5707963F;
    texture.offset = {0, 1}; // In all, (u, v) goes to (v, 1 - u / 2).
    const Picture picture = drawn(scene, small_view());
    EXPECT_TRUE(same_colour(colour_at(picture, 0.75F, 0.25F), blue));
    EXPECT_TRUE(same_colour(colour_at(picture, 0.25F, 0.75F), white));
}

TEST(Surfaces, ATextureReadsItsOwnSetOfCoordinatesAndWraps) {
    Scene scene = tiled_square();
    scene.meshes[0].primitives[0].texcoords[1].assign(4, {1.25F, 0.25F});
    scene.materials[0].base_colour_texture.texcoord_set = 1;
    EXPECT_TRUE(same_colour(middle_of(scene), red));
    scene.materials[0].base_colour_texture.wrap_u = Wrap::mirror;
    EXPECT_TRUE(same_colour(middle_of(scene), green));
}

TEST(Surfaces, OnlyTheCounterClockwiseSideIsDrawn) {
    EXPECT_TRUE(same_colour(middle_of(one_square(unlit(red))), red));
    EXPECT_TRUE(same_colour(middle_of(one_square(unlit(red)), View::back), nothing));
}

TEST(Surfaces, AMirroredNodeKeepsItsFrontAndItsLight) {
    const glm::vec4 plain = middle_of(one_square({}));
    EXPECT_GT(plain.r, 0.8F);
    EXPECT_TRUE(same_colour(middle_of(one_square({}, {.scale = {-1, 1, 1}})), plain));
    EXPECT_TRUE(same_colour(middle_of(one_square({}, {.scale = {-1, 1, 1}}), View::back), nothing));
}

TEST(Surfaces, TheBackOfADoubleSidedSurfaceIsLitAsAFront) {
    EXPECT_TRUE(
        same_colour(middle_of(one_square({.double_sided = true}, {.rotation = half_turn})), middle_of(one_square({}))));
}

TEST(Surfaces, FactorsAreLinearAndTexturesAndPicturesAreSrgb) {
    EXPECT_TRUE(same_colour(middle_of(one_square(unlit({0.5F, 0, 1, 1}))), {half_light, 0, 1, 1}));
    Scene scene = one_square(unlit(white));
    scene.materials[0].base_colour_texture = add_texture(scene, {{0.1F, 0.4F, 0.7F, 1}});
    EXPECT_TRUE(same_colour(middle_of(scene), {0.1F, 0.4F, 0.7F, 1}));
}

TEST(Surfaces, AFineTextureIsAveragedAsLight) {
    Scene scene = one_square(unlit(white));
    scene.materials[0].base_colour_texture = add_texture(scene, {white, {0, 0, 0, 1}, {0, 0, 0, 1}, white});
    scene.materials[0].base_colour_texture.scale = glm::vec2(777);
    EXPECT_TRUE(same_colour(middle_of(scene), {half_light, half_light, half_light, 1}));
}

TEST(Surfaces, EdgesAreSmoothedAndKeepTheirColourOnAClearBackground) {
    const Picture picture = drawn(one_square(unlit(red), {.rotation = glm::quat({0, 0, 0.3F})}), small_view());
    int partial = 0;
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        if (picture.rgba[at + 3] > 0 && picture.rgba[at + 3] < 255) {
            ++partial;
            EXPECT_GE(picture.rgba[at], 252);
        }
    }
    EXPECT_GT(partial, 150);
}

TEST(Surfaces, ACutOutShowsWhatIsBehindItsHoles) {
    Scene scene = one_square({.base_colour = red, .alpha_mode = AlphaMode::mask, .unlit = true});
    scene.materials[0].base_colour_texture = add_texture(scene, {{1, 1, 1, 0.6F}, {1, 1, 1, 0.4F}, white, white});
    add_square(scene, unlit(blue), {{0, 0, -1}});
    const Picture picture = drawn(scene, small_view());
    EXPECT_TRUE(same_colour(colour_at(picture, 0.25F, 0.25F), red));
    EXPECT_TRUE(same_colour(colour_at(picture, 0.75F, 0.25F), blue));
}

TEST(Surfaces, BlendedSurfacesAreLaidFromBackToFrontWithStraightAlpha) {
    Scene scene = one_square({.base_colour = {1, 0, 0, 0.5F}, .alpha_mode = AlphaMode::blend, .unlit = true});
    EXPECT_TRUE(same_colour(middle_of(scene), {1, 0, 0, 0.5F}));
    add_square(scene, {.base_colour = {0, 0, 1, 0.5F}, .alpha_mode = AlphaMode::blend, .unlit = true}, {{0, 0, -1}});
    EXPECT_TRUE(same_colour(middle_of(scene), {0.836F, 0, 0.612F, 0.75F})); // Two thirds red and one blue, in sRGB.
}

TEST(Surfaces, GlassShowsWhatIsBehindItAndMetalDoesNot) {
    Scene scene = one_square({.base_colour = {1, 1, 1, 0}, .roughness = 0.1F, .transmission = 1});
    EXPECT_GT(middle_of(scene).a, 0.02F); // It reflects, whatever an opaque material's alpha is.
    EXPECT_LT(middle_of(scene).a, 0.4F);
    add_square(scene, unlit(red), {{0, 0, -1}});
    EXPECT_GT(middle_of(scene).r, middle_of(scene).g + 0.4F);
    scene.materials[0].metallic = 1;
    EXPECT_NEAR(middle_of(scene).r, middle_of(scene).g, 0.1F);
}

TEST(Surfaces, AFinishThatCannotBeDecodedIsNoMetalAndDoesNotGlow) {
    Scene scene = one_square({.base_colour = green, .metallic = 1, .roughness = 1, .emissive = {1, 1, 1}});
    scene.images.push_back({"packed.ktx2", {0xAB, 'K', 'T', 'X', ' ', '2', '0', 0xBB, '\r', '\n', 0x1A, '\n'}});
    scene.materials[0].metallic_roughness_texture.image = scene.materials[0].emissive_texture.image = 0;
    EXPECT_TRUE(same_colour(middle_of(scene), middle_of(one_square({.base_colour = green}))));
}

TEST(Surfaces, ANormalMapWithoutTangentsTiltsAsItsRedAndGreenSay) {
    for (const glm::vec3 tilt : {glm::vec3(0.6F, 0, 0.8F), glm::vec3(0, 0.6F, 0.8F)}) {
        Scene mapped = one_square({.base_colour = {0.5F, 0.5F, 0.5F, 1}});
        Scene tilted = mapped;
        tilted.meshes[0].primitives[0].normals.assign(4, tilt);
        EXPECT_FALSE(same_colour(middle_of(mapped), middle_of(tilted)));
        mapped.materials[0].normal_texture = add_texture(mapped, {{0.5F + 0.5F * tilt, 1}});
        EXPECT_TRUE(same_colour(middle_of(mapped), middle_of(tilted)));
    }
}

TEST(Surfaces, MapsMultiplyTheirFactors) {
    const glm::vec4 gold(1, 0.7F, 0.3F, 1);
    Scene mapped = one_square({.base_colour = gold, .metallic = 1, .roughness = 1, .emissive = {0.3F, 0.3F, 0.3F}});
    mapped.materials[0].metallic_roughness_texture = add_texture(mapped, {{0, 0.2F, 0.8F, 1}});
    mapped.materials[0].emissive_texture = add_texture(mapped, {blue});
    const glm::vec4 plain =
        middle_of(one_square({.base_colour = gold, .metallic = 0.8F, .roughness = 0.2F, .emissive = {0, 0, 0.3F}}));
    EXPECT_TRUE(same_colour(middle_of(mapped), plain));
    mapped.materials[0].occlusion_texture = add_texture(mapped, {green});
    EXPECT_LT(middle_of(mapped).r, plain.r - 0.05F);
}

TEST(Surfaces, LinesAndPointsAreDrawn) {
    Scene scene = one_square({.base_colour = green});
    Primitive& strokes = scene.meshes[0].primitives[0];
    strokes.normals.clear();
    strokes.topology = Topology::lines;
    strokes.indices = {0, 2};
    EXPECT_TRUE(same_colour(colour_at(drawn(scene, small_view()), 0.5F, 0.495F), green));
    strokes.topology = Topology::points;
    const Picture points = drawn(scene, small_view());
    EXPECT_TRUE(same_colour(colour_at(points), nothing));
    EXPECT_TRUE(same_colour(colour_at(points, 0.95F, 0.05F), green));
}

TEST(Surfaces, ADamagedImageGetsAWarningAndAPicture) {
    Scene scene = tiled_square();
    scene.images[0].bytes.resize(40);
    const Still still = render(scene, small_view());
    EXPECT_TRUE(same_colour(colour_at(still, 0.25F, 0.25F), white));
    EXPECT_TRUE(contains(still.warnings, "texture.png"));
}

/// The summed alpha of the floor's shadow, which is black where the model is not.
double shadow_of(const Scene& scene, bool floor = true) {
    RenderOptions options = small_view(View::three_quarter);
    options.look.floor = floor;
    const Picture picture = drawn(scene, options);
    double sum = 0;
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        sum += picture.rgba[at] == 0 ? picture.rgba[at + 3] / 255.0 : 0;
    }
    return sum;
}

TEST(Shadows, FallOnTheFloorButNotThroughHoles) {
    Scene scene = one_square({.alpha_mode = AlphaMode::mask, .unlit = true});
    scene.materials[0].base_colour_texture = add_texture(scene, {white});
    EXPECT_GT(shadow_of(scene), 30);
    EXPECT_EQ(shadow_of(scene, false), 0);
    scene.materials[0].base_colour_texture = add_texture(scene, {nothing});
    EXPECT_EQ(shadow_of(scene), 0);
}

TEST(Shadows, FallOnTheModelButASurfaceDoesNotShadowItself) {
    const glm::quat face_up({-1.5707963F, 0, 0});
    Scene scene = one_square({.base_colour = {0.5F, 0.5F, 0.5F, 1}}, {.rotation = face_up});
    Renderer renderer({.width = 96, .height = 96});
    const auto ground = [&](bool floor) {
        renderer.set_scene(scene);
        renderer.draw(default_pose(scene), {.stage = {{-1, -1, -1}, {1, 1, 1}}, .look = {.floor = floor}});
        return colour_at(renderer.read_pixels());
    };
    const glm::vec4 open = ground(true);
    EXPECT_TRUE(same_colour(open, ground(false)));
    add_square(scene, {}, {{0, 0.8F, 0.5F}, face_up});
    EXPECT_LT(ground(true).r, open.r - 0.15F);
}

} // namespace
} // namespace sinew::test
