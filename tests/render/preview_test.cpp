#include "render/preview.h"
#include "scenes.h"

#include <algorithm>

namespace sinew::test {
namespace {

enum class Shape { solid, open, inside_out };

/// A tetrahedron whose faces share no vertex, as at seams.
void add_tetrahedron(Primitive& primitive, float x, Shape shape) {
    const std::array<glm::vec3, 4> points{{{x, 0, 0}, {x + 1, 0, 0}, {x, 1, 0}, {x, 0, -1}}};
    std::vector<std::size_t> corners{0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2};
    if (shape == Shape::open) {
        corners.erase(corners.begin(), corners.begin() + 3); // The face towards the camera.
    } else if (shape == Shape::inside_out) {
        std::ranges::reverse(corners);
    }
    for (const std::size_t corner : corners) {
        primitive.indices.push_back(static_cast<std::uint32_t>(primitive.positions.size()));
        primitive.positions.push_back(points[corner]);
    }
}

std::size_t single_sided_triangles(const Scene& scene) {
    std::size_t count = 0;
    for (const Primitive& primitive : scene.meshes[0].primitives) {
        count += scene.materials[primitive.material].double_sided ? 0 : primitive.indices.size() / 3;
    }
    return count;
}

TEST(Preview, CullsOnlyTheBackFacesThatNeverShow) {
    Scene scene{.nodes = {{.mesh = 0}}, .meshes = {{.primitives = {{.material = 0}}}}, .materials = {unlit(red)}};
    scene.materials[0].double_sided = true;
    add_tetrahedron(scene.meshes[0].primitives[0], 0, Shape::open);
    add_tetrahedron(scene.meshes[0].primitives[0], 2, Shape::solid);
    add_tetrahedron(scene.meshes[0].primitives[0], 4, Shape::inside_out);
    const Scene light = drawing::lightened(scene);
    EXPECT_EQ(single_sided_triangles(light), 4U);
    EXPECT_EQ(differing_share(drawn(light, small_view()), drawn(scene, small_view())), 0);

    scene.nodes.push_back({.local = {.scale = {-1, 1, 1}}});
    EXPECT_EQ(single_sided_triangles(drawing::lightened(scene)), 0U) << "It might be a joint.";
    scene.nodes.pop_back();

    scene.materials[0].alpha_mode = AlphaMode::blend;
    EXPECT_EQ(single_sided_triangles(drawing::lightened(scene)), 0U) << "They show through it.";
}

TEST(Preview, KeepsWhatIsPaintedOnAFlatSurface) {
    Primitive fan{.indices = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1},
                  .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}}};
    Scene scene{.nodes = {{.mesh = 0}, {.mesh = 1}}, .meshes = {{.primitives = {fan}}, {.primitives = {fan}}}};
    scene.nodes[1].local.translation.x = 3;
    scene.meshes[1].primitives[0].colours = {red, white, white, white, white};
    const Scene light = drawing::lightened(scene);
    EXPECT_LT(light.meshes[0].primitives[0].indices.size(), fan.indices.size());
    EXPECT_EQ(light.meshes[1].primitives[0].indices, fan.indices);
}

} // namespace
} // namespace sinew::test
