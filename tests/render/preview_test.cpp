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

    scene.materials[0].alpha_mode = AlphaMode::blend;
    EXPECT_EQ(single_sided_triangles(drawing::lightened(scene)), 0U) << "They show through it.";
}

} // namespace
} // namespace sinew::test
