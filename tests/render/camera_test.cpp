#include "scenes.h"

namespace sinew::test {
namespace {

/// A cube whose faces towards +Z, -Z, +X, -X and +Y are red, green, blue, white and yellow.
Scene painted_cube() {
    constexpr float quarter = 1.5707963F;
    const std::array<std::pair<glm::vec3, glm::vec4>, 5> faces{{{{0, 0, 0}, red},
                                                                {{0, 2 * quarter, 0}, green},
                                                                {{0, quarter, 0}, blue},
                                                                {{0, -quarter, 0}, white},
                                                                {{-quarter, 0, 0}, {1, 1, 0, 1}}}};
    Scene scene;
    for (const auto& [angles, colour] : faces) {
        add_square(scene, unlit(colour), {glm::quat(angles) * glm::vec3(0, 0, 1), glm::quat(angles)});
    }
    return scene;
}

TEST(Camera, EachNamedViewSeesItsSideAndNoFloor) {
    const Scene cube = painted_cube();
    std::size_t face = 0;
    for (const View view : {View::front, View::back, View::left, View::right, View::top}) {
        const Picture picture = render(cube, small_view(view));
        EXPECT_TRUE(same_colour(colour_at(picture), cube.materials[face++].base_colour));
        EXPECT_TRUE(same_colour(colour_at(picture, 0.98F, 0.9F), nothing));
    }
}

TEST(Camera, PlusXIsOnTheRightAndPlusYAtTheTop) {
    Scene scene;
    add_square(scene, unlit(red));
    add_square(scene, unlit(green), {{2, 0, 0}});
    add_square(scene, unlit(blue), {{0, 2, 0}});
    const Picture picture = render(scene, small_view());
    EXPECT_TRUE(same_colour(colour_at(picture, 0.25F, 0.75F), red));
    EXPECT_TRUE(same_colour(colour_at(picture, 0.75F, 0.75F), green));
    EXPECT_TRUE(same_colour(colour_at(picture, 0.25F, 0.25F), blue));
}

TEST(Camera, AModelOfAnySizeOrPositionGivesTheSamePicture) {
    const RenderOptions options{.width = 96, .height = 96};
    const auto placed = [&options](float scale, float offset) {
        Scene scene = bending_tube(2, 1);
        scene = posed(scene, default_pose(scene));
        for (glm::vec3& position : scene.meshes[0].primitives[0].positions) {
            position = position * scale + offset;
        }
        return render(scene, options);
    };
    const Picture wanted = placed(1, 0);
    EXPECT_GT(colour_at(wanted).r, colour_at(wanted).b + 0.1F);
    EXPECT_LT(differing_share(placed(1e-9F, 0), wanted), 0.002);
    EXPECT_LT(differing_share(placed(1e12F, 0), wanted), 0.002);
    EXPECT_LT(differing_share(placed(1, -3000), wanted), 0.005);
}

TEST(Camera, TheModelFillsAPictureOfAnyShapeWithoutTouchingItsEdge) {
    for (const View view : {View::three_quarter, View::front}) {
        for (const glm::ivec2 size : {glm::ivec2(200, 50), glm::ivec2(50, 200)}) {
            RenderOptions options{.width = size.x, .height = size.y, .view = view};
            options.look = {.background = nothing, .floor = false};
            const Bounds box = covered(render(painted_cube(), options));
            EXPECT_GT(std::min({box.min.x, box.min.y, 1 - box.max.x, 1 - box.max.y}), 0.03F);
            EXPECT_GT(std::max(box.size().x, box.size().y), 0.78F);
        }
    }
}

TEST(Camera, ViewProjectionSaysWhereAPointIsDrawn) {
    Scene scene;
    const glm::vec3 place(5.4F, 2.3F, -1);
    add_square(scene, unlit(red), {.translation = place, .scale = glm::vec3(0.1F)});
    Renderer renderer({.width = 120, .height = 80});
    renderer.set_scene(scene);
    for (const bool orthographic : {false, true}) {
        Shot shot{{.orthographic = orthographic, .shift = {-0.3F, 0.1F}},
                  {{4, 1, -2}, {6, 3, 0}},
                  {.background = nothing, .floor = false}};
        shot.camera = fit(shot.camera, shot.stage, 1.5F);
        renderer.draw(default_pose(scene), shot);
        const glm::vec4 clip = view_projection(shot, 1.5F) * glm::vec4(place, 1);
        const glm::vec3 found = covered(renderer.read_pixels()).centre();
        EXPECT_NEAR(found.x, 0.5F + 0.5F * clip.x / clip.w, 0.012F);
        EXPECT_NEAR(found.y, 0.5F - 0.5F * clip.y / clip.w, 0.012F);
    }
}

TEST(Camera, ADraftIsTheSamePictureButCoarser) {
    const Scene scene = bending_tube(2, 1);
    RenderOptions options = small_view();
    const Picture full = drawn(scene, options);
    options.look.draft = true;
    const Picture draft = drawn(scene, options);
    EXPECT_LT(glm::distance(covered(draft).min, covered(full).min), 0.04F);
    EXPECT_LT(glm::distance(covered(draft).max, covered(full).max), 0.04F);
    EXPECT_GT(differing_share(draft, full), 0);
}

TEST(Camera, AnEmptyRendererDrawsTheBackgroundExactly) {
    Renderer renderer({.width = 8, .height = 8});
    renderer.draw({}, {.look = {.background = glm::vec4(10, 120, 250, 255) / 255.0F}});
    EXPECT_EQ(colour_at(renderer.read_pixels()), glm::vec4(10, 120, 250, 255) / 255.0F);
    EXPECT_TRUE(contains(error_of([&] { renderer.resize(9000, 1); }), "limit of 8192"));
    EXPECT_TRUE(contains(error_of([] { (void)render({}); }), "nothing to draw"));
}

} // namespace
} // namespace sinew::test
