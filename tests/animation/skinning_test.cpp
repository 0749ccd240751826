#include "animation/skin_scalar.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/animation.h>

#include <hwy/targets.h>

namespace sinew::test {
namespace {

SkinnedVertices spans_of(Primitive& primitive) {
    return {primitive.positions, primitive.normals, primitive.tangents};
}

/// Copies of one vertex, enough to fill any SIMD lanes, with equal weights on joints 0 and 1.
Primitive shared_vertex(const glm::vec3& position, const glm::vec3& normal) {
    return {.positions = {9, position}, .normals = {9, normal}, .influences = {9, {{0, 1}, {0.5F, 0.5F, 0, 0}}}};
}

void expect_simd_matches_scalar(int joints, int influences) {
    const Scene scene = bending_tube(joints, influences);
    const Primitive& tube = scene.meshes[0].primitives[0];
    Dice dice(joints);
    std::vector<Affine> palette(joints);
    for (Affine& joint : palette) {
        joint = to_affine(Transform{dice.vector(-1, 1), dice.rotation(),
                                    dice.vector(0.5F, 2) * glm::vec3(dice.below(4) == 0 ? -1 : 1, 1, 1)});
    }
    Primitive plain = tube;
    Primitive fast = tube;
    skin_scalar(skinned_mesh(tube), palette, spans_of(plain));
    skin(skinned_mesh(tube), palette, spans_of(fast));
    for (std::size_t i = 0; i < tube.positions.size(); ++i) {
        ASSERT_TRUE(close(fast.positions[i], plain.positions[i], 1e-5F * static_cast<float>(joints)));
        ASSERT_TRUE(close(fast.normals[i], plain.normals[i], 1e-3F));
        ASSERT_TRUE(close(fast.tangents[i], plain.tangents[i], 1e-3F));
        ASSERT_EQ(fast.tangents[i].w, plain.tangents[i].w);
    }
}

TEST(Skinning, EveryInstructionSetMatchesThePlainVersion) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::DisableTargets(target - 1); // The better ones have the lower bits.
        expect_simd_matches_scalar(5, 4);
        expect_simd_matches_scalar(12, 8);
    }
    hwy::DisableTargets(0);
}

TEST(Skinning, AThousandJointsNeedNoSpecialCase) {
    expect_simd_matches_scalar(1000, 4);
}

TEST(Skinning, NormalsStayAtRightAnglesUnderNonUniformScale) {
    const Primitive slope = shared_vertex({1, 1, 0}, glm::normalize(glm::vec3(1, 1, 0)));
    const std::vector<Affine> palette{to_affine(Transform{.scale = {5, 1, 1}}),
                                      to_affine(Transform{.scale = {3, 1, 1}})};
    Primitive out = slope;
    skin(skinned_mesh(slope), palette, spans_of(out));
    for (const std::size_t i : {0, 8}) {
        EXPECT_TRUE(close(out.positions[i], {4, 1, 0}));
        EXPECT_TRUE(close(out.normals[i], glm::normalize(glm::vec3(1, 4, 0))));
    }
}

TEST(Skinning, DualQuaternionsKeepATwistedLimbRound) {
    const Primitive rim = shared_vertex({1, 2, 0}, {1, 0, 0});
    const Affine twist = to_affine(Transform{{0, 4, 0}, glm::angleAxis(glm::radians(120.0F), glm::vec3(0, 1, 0))});
    Primitive out = rim;
    skin(skinned_mesh(rim), std::vector{Affine{}, twist}, spans_of(out));
    EXPECT_NEAR(std::hypot(out.positions[0].x, out.positions[0].z), 0.5, 1e-5);
    skin(skinned_mesh(rim), std::vector{to_dual_quaternion({}), to_dual_quaternion(twist)}, spans_of(out));
    EXPECT_TRUE(close(out.positions[0], {0.5F, 4, -std::sqrt(0.75F)}));
    EXPECT_TRUE(close(out.normals[0], {0.5F, 0, -std::sqrt(0.75F)}));
}

TEST(Skinning, DualQuaternionsCarryScaleAndMirrors) {
    const Primitive point = shared_vertex({1, 2, 3}, {1, 0, 0});
    const Transform joint{{1, 0, 0}, Dice(2).rotation(), {2, -3, 0.5F}};
    Primitive out = point;
    skin(skinned_mesh(point), std::vector(2, to_dual_quaternion(to_affine(joint))), spans_of(out));
    EXPECT_TRUE(close(out.positions[0], joint.rotation * glm::vec3(2, -6, 1.5F) + joint.translation));
}

TEST(Skinning, ASpanOfTheWrongSizeIsRefused) {
    const Primitive point = shared_vertex({1, 2, 3}, {1, 0, 0});
    std::vector<glm::vec3> few(3);
    EXPECT_TRUE(contains(error_of([&] { skin(skinned_mesh(point), std::vector<Affine>(2), {few}); }), "9 vertices"));
}

TEST(Posed, MorphsThenPlacesAndRewindsAMirroredNode) {
    Primitive triangle{.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .normals = {3, {0, 0, 1}}};
    triangle.morph_targets = {{.positions = {3, {2, 0, 0}}}};
    const Scene scene{.nodes = {{.local = {.scale = {-1, 1, 1}}, .mesh = 0, .morph_weights = {0.5F}}},
                      .meshes = {{"", {triangle}, {"Shift"}}}};
    const Primitive found = surface_at(scene, 0);
    EXPECT_EQ(found.positions, (std::vector<glm::vec3>{{-1, 0, 0}, {-1, 1, 0}, {-2, 0, 0}}));
    EXPECT_TRUE(close(found.normals[0], {0, 0, 1}));
    EXPECT_TRUE(close(bounds(scene, default_pose(scene)).min, {-2, 0, 0}));
}

} // namespace
} // namespace sinew::test
