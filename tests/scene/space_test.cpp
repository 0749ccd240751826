#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/animation.h>

namespace sinew::test {
namespace {

TEST(LeftHanded, PosingThenMirroringEqualsMirroringThenPosing) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const Scene scene = bending_tube(4, 6, seed);
        const float time = 0.19F * static_cast<float>(seed);
        const Primitive right = surface_at(scene, time);
        const Primitive left = surface_at(left_handed(scene), time);
        const glm::vec3 mirror(1, 1, -1);
        for (std::size_t corner = 0; corner < right.positions.size(); ++corner) {
            const std::size_t twin = corner - corner % 3 + (3 - corner % 3) % 3; // The winding is reversed.
            ASSERT_TRUE(close(left.positions[twin], right.positions[corner] * mirror));
            ASSERT_TRUE(close(left.normals[twin], right.normals[corner] * mirror));
            const auto bitangent = [](const Primitive& p, std::size_t i) {
                return glm::cross(p.normals[i], glm::vec3(p.tangents[i])) * p.tangents[i].w;
            };
            ASSERT_TRUE(close(bitangent(left, twin), bitangent(right, corner) * mirror));
        }
    }
}

TEST(LeftHanded, TwiceGivesTheSceneBack) {
    const Scene scene = bending_tube(3, 4);
    const Scene back = left_handed(left_handed(scene));
    EXPECT_EQ(back.meshes[0].primitives[0].indices, scene.meshes[0].primitives[0].indices);
    EXPECT_EQ(back.skins[0].inverse_binds, scene.skins[0].inverse_binds);
    EXPECT_EQ(surface_at(back, 0.7F).positions, surface_at(scene, 0.7F).positions);
}

TEST(Space, RotatingAndRescalingMoveEveryPoseAlike) {
    const Scene scene = bending_tube(3, 4);
    Scene changed = scene;
    rotate(changed, glm::angleAxis(glm::half_pi<float>(), glm::vec3(0, 1, 0)));
    rescale(changed, 2);
    const Primitive before = surface_at(scene, 0.6F);
    const Primitive after = surface_at(changed, 0.6F);
    for (std::size_t i = 0; i < before.positions.size(); ++i) {
        const glm::vec3& p = before.positions[i];
        ASSERT_TRUE(close(after.positions[i], 2.0F * glm::vec3(p.z, p.y, -p.x)));
    }
    EXPECT_EQ(changed.nodes[1].local.scale, glm::vec3(1.0F));
    EXPECT_TRUE(contains(error_of([&] { rescale(changed, 0); }), "positive"));
}

TEST(Transforms, AMatrixSplitsAndRejoinsEvenWhenMirroredOrFlat) {
    Dice dice(3);
    for (int round = 0; round < 200; ++round) {
        Transform transform{dice.vector(-5, 5), dice.rotation(), dice.vector(-2, 2)};
        transform.scale[round % 3] *= round % 4 == 0 ? 0.0F : 1.0F;
        const glm::vec3 point = dice.vector(-1, 1);
        const glm::vec3 wanted = transform.rotation * (point * transform.scale) + transform.translation;
        ASSERT_TRUE(close(transform_point(to_affine(to_transform(to_matrix(transform))), point), wanted));
    }
}

} // namespace
} // namespace sinew::test
