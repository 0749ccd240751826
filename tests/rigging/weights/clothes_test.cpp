// Weights on what a body wears and carries.
#include "figures.h"
#include "support/scratch.h"

namespace sinew::test {
namespace {

Primitive sleeve(float radius) {
    return sweep({{{0, 0.5F}, radius}, {{0, 1.5F}, radius}}, {.capped = false});
}

/// The leg's own rings lie at the same heights as the sleeve's.
Scene weighted_leg() {
    Scene body = scene_of({leg()});
    bind(body, leg_skeleton());
    Primitive& skin = body.meshes[0].primitives[0];
    for (std::size_t vertex = 0; vertex < skin.positions.size(); ++vertex) {
        const float upper = glm::clamp(skin.positions[vertex].y - 0.3F, 0.0F, 1.0F); // Nothing like bone heat.
        std::array<JointWeight, 2> weights{{{0, 1 - upper}, {1, upper}}};
        set_influences(skin, vertex, weights);
    }
    return body;
}

TEST(BindClothes, LayersFollowTheBodyAndLeaveItAlone) {
    const std::vector<Primitive> dressed = bound({sleeve(0.125F), leg(), sleeve(0.112F)}, leg_skeleton());
    EXPECT_LT(largest_difference(dressed[1], bound({leg()}, leg_skeleton())[0], 1), 1e-3F);
    EXPECT_LT(largest_difference(dressed[2], dressed[1], 1), 0.005F);
    EXPECT_LT(largest_difference(dressed[0], dressed[1], 1), 0.01F); // On its own it would differ by 0.04.
}

TEST(BindClothes, ASleeveWithNoArmInsideFollowsTheBones) {
    const Primitive alone = bound({sleeve(0.1F)}, leg_skeleton())[0];
    EXPECT_LT(largest_difference(alone, bound({leg()}, leg_skeleton())[0], 1), 0.01F);
}

TEST(BindClothes, ASkirtDoesNotTearBetweenTheLegs) {
    const Scene skeleton = skeleton_of({{none, {0.12F, 1.9F, 0}},
                                        {0, {0.12F, 0.1F, 0}, false},
                                        {none, {-0.12F, 1.9F, 0}},
                                        {2, {-0.12F, 0.1F, 0}, false}});
    const std::vector<Primitive> parts =
        bound({sweep({{{0.12F, 0}, 0.1F}, {{0.12F, 2}, 0.1F}}), sweep({{{-0.12F, 0}, 0.1F}, {{-0.12F, 2}, 0.1F}}),
               sweep({{{0, 0.8F}, 0.3F}, {{0, 1.8F}, 0.24F}}, {.sides = 48, .capped = false})},
              skeleton);
    EXPECT_LT(largest_step(parts[2], 0), 0.2F);
    EXPECT_GT(weight_at(parts[2], {0.3F, 1.2F, 0}, 0), 0.9F);
    EXPECT_GT(weight_at(parts[2], {-0.3F, 1.2F, 0}, 1), 0.9F);
    EXPECT_TRUE(follows_only(parts[0], 0));
}

TEST(BindClothes, ABuckleOnAJointMovesAsOneAndIsReported) {
    Scene scene = scene_of({leg(), cuboid({0.1F, 0.95F, -0.02F}, {0.13F, 1.05F, 0.02F})});
    const BindReport report = bind(scene, leg_skeleton());
    const Primitive& buckle = scene.meshes[0].primitives[1];
    EXPECT_EQ(buckle.influences, std::vector(8, buckle.influences[0]));
    EXPECT_NEAR(weight_of(buckle, 0, 1), 0.5F, 0.05F);
    ASSERT_EQ(report.rigid_pieces.size(), 1);
    EXPECT_EQ(report.rigid_pieces[0].triangles, 12);
    EXPECT_LT(glm::distance(report.rigid_pieces[0].centre, {0.115F, 1, 0}), 1e-4F);
}

TEST(BindClothes, APouchIsNotTakenByAFarJointInTheAir) {
    const Scene skeleton = skeleton_of({{none, {0, 0.05F, 0}}, {0, {0, 1.95F, 0}, false}, {none, {0.9F, 1, 0}}});
    const Primitive pouch = sweep({{{0.13F, 0.9F}, 0.03F}, {{0.13F, 1.1F}, 0.03F}});
    EXPECT_TRUE(follows_only(bound({leg(), pouch}, skeleton)[1], 0));
}

TEST(BindClothes, ASwordFollowsWhatHoldsItAndNotWhatItHangsBeside) {
    const std::vector<Primitive> parts = bound({leg(), cuboid({0.05F, 1.7F, -0.02F}, {0.2F, 1.75F, 0.02F}),
                                                cuboid({0.16F, 0.1F, -0.01F}, {0.19F, 1.72F, 0.01F})},
                                               leg_skeleton());
    EXPECT_TRUE(follows_only(parts[1], 1));
    EXPECT_TRUE(follows_only(parts[2], 1));
}

TEST(BindClothes, AStrapAlongTheBodyBendsWithIt) {
    const std::vector<Primitive> parts =
        bound({leg(), sweep({{{0.105F, 0.3F}, 0.005F}, {{0.105F, 1.7F}, 0.005F}}, {.steps = 28})}, leg_skeleton());
    EXPECT_LT(largest_difference(parts[1], parts[0], 1), 0.02F);
}

TEST(BindClothes, AnEyesJointMovesTheEyeAndNotTheFace) {
    const Scene skeleton = skeleton_of(
        {{none, {0, 0.05F, 0}}, {0, {0, 1.95F, 0}, false}, {0, {0, 1.5F, 0.06F}}, {2, {0, 1.5F, 0.08F}, false}});
    const std::vector<Primitive> parts =
        bound({leg(), cuboid({-0.02F, 1.48F, 0.04F}, {0.02F, 1.52F, 0.09F})}, skeleton);
    EXPECT_TRUE(follows_only(parts[0], 0));
    EXPECT_TRUE(follows_only(parts[1], 1));
}

TEST(TransferWeights, CopiesWhereTheSurfacesMatch) {
    const Scene body = weighted_leg();
    Scene garment = scene_of({sleeve(0.105F)});
    transfer_weights(garment, body);
    validate(garment);
    EXPECT_EQ(garment.meshes.size(), 1);
    EXPECT_LT(largest_difference(garment.meshes[0].primitives[0], body.meshes[0].primitives[0], 1), 0.005F);
}

TEST(TransferWeights, FillsInWhereTheyDoNot) {
    Scene garment = scene_of({sweep({{{0, 0.2F}, 0.7F}, {{0, 0.8F}, 0.3F}, {{0, 0.85F}, 0.105F}, {{0, 1}, 0.105F}},
                                    {.steps = 6, .capped = false})});
    transfer_weights(garment, weighted_leg());
    const Primitive& skirt = garment.meshes[0].primitives[0];
    EXPECT_NEAR(weight_at(skirt, {0.1F, 1, 0}, 1), 0.7F, 0.01F);
    EXPECT_NEAR(weight_at(skirt, {0.7F, 0.2F, 0}, 1), 0.5F, 0.1F); // The nearest skin has none of that joint.
}

TEST(TransferWeights, RefusesABodyThatIsFarAwayOrHasNoWeights) {
    Scene garment = scene_of({cuboid({5, 0, 0}, {6, 1, 1})});
    EXPECT_TRUE(contains(error_of([&] { transfer_weights(garment, weighted_leg()); }), "far from the mesh"));
    EXPECT_TRUE(contains(error_of([&] { transfer_weights(garment, leg_skeleton()); }), "no skinned surface"));
}

} // namespace
} // namespace sinew::test
