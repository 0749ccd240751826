// Weights on a bare body, however it is meshed.
#include "figures.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <cmath>

namespace sinew::test {
namespace {

/// Loose triangles, each corner moved by up to `jitter`, a tenth flipped, and a share missing.
Primitive soup_of(const Primitive& whole, float jitter, float missing) {
    Dice dice(7);
    Primitive soup;
    for (std::size_t first = 0; first < whole.indices.size(); first += 3) {
        const bool flipped = dice.below(10) == 0;
        const bool kept = dice.between(0, 1) >= missing;
        for (std::size_t i = 0; kept && i < 3; ++i) {
            soup.indices.push_back(static_cast<std::uint32_t>(soup.positions.size()));
            soup.positions.push_back(whole.positions[whole.indices[first + (flipped ? 2 - i : i)]] +
                                     jitter * dice.vector(-1, 1));
        }
    }
    return soup;
}

/// A thick limb up x = 0 (joint 0), a bridge (1), and a thin limb down x = 0.26 (2), a finger's width from the first.
Scene hairpin_skeleton() {
    return skeleton_of({{none, {0, 0.1F, 0}}, {0, {0, 2, 0}}, {1, {0.26F, 2, 0}}, {2, {0.26F, 0.1F, 0}, false}});
}

Primitive hairpin() {
    return sweep({{{0, 0}, 0.2F},
                  {{0, 1.5F}, 0.2F},
                  {{0, 2}, 0.04F},
                  {{0.26F, 2}, 0.04F},
                  {{0.26F, 1.5F}, 0.04F},
                  {{0.26F, 0}, 0.04F}},
                 {.steps = 8});
}

bool on_thick_limb(const glm::vec3& p) {
    return p.y < 1 && p.x < 0.21F;
}

TEST(BindBody, BlendsAtAJointAsTheHeatEquationSays) {
    const Primitive skin = bound({leg({.steps = 50})}, leg_skeleton())[0];
    EXPECT_NEAR(weight_at(skin, {0.1F, 1, 0}, 1), 0.5F, 0.01F);
    EXPECT_NEAR(weight_at(skin, {0.1F, 0.9F, 0}, 1), 0.5F * std::exp(-2.0F), 0.01F); // A radius from the joint.
    EXPECT_EQ(largest_weight(skin, 1, [](const glm::vec3& p) { return p.y < 0.7F; }), 0);
    EXPECT_EQ(largest_weight(skin, 0, [](const glm::vec3& p) { return p.y > 1.3F; }), 0);
}

TEST(BindBody, BlendsWiderOnAThickerLimb) {
    const Primitive thick = bound({sweep({{{0, 0}, 0.3F}, {{0, 2}, 0.3F}}, {.steps = 100})}, leg_skeleton())[0];
    EXPECT_NEAR(weight_at(thick, {0.3F, 0.7F, 0}, 1), 0.5F * std::exp(-2.0F), 0.015F);
}

TEST(BindBody, AHandDoesNotPullTheThighBesideIt) {
    EXPECT_EQ(largest_weight(bound({hairpin()}, hairpin_skeleton())[0], 2, on_thick_limb), 0);
    EXPECT_EQ(largest_weight(bound({soup_of(hairpin(), 2e-5F, 0.03F)}, hairpin_skeleton())[0], 2, on_thick_limb), 0);
}

TEST(BindBody, ByPlainDistanceItDoes) {
    EXPECT_GT(largest_weight(bound({hairpin()}, hairpin_skeleton(), {BindMethod::distance})[0], 2, on_thick_limb),
              0.9F);
}

TEST(BindBody, PartsThatOnlyTouchStayApart) {
    const Scene skeleton = skeleton_of(
        {{none, {-0.1F, 0.1F, 0}}, {0, {-0.1F, 0.9F, 0}, false}, {none, {0.1F, 0.1F, 0}}, {2, {0.1F, 0.9F, 0}, false}});
    const std::vector<Primitive> legs = bound(
        {sweep({{{-0.1F, 0}, 0.1F}, {{-0.1F, 1}, 0.1F}}), sweep({{{0.1F, 0}, 0.1F}, {{0.1F, 1}, 0.1F}})}, skeleton);
    EXPECT_EQ(largest_weight(legs[0], 1, [](const glm::vec3&) { return true; }), 0);
    EXPECT_EQ(largest_weight(legs[1], 0, [](const glm::vec3&) { return true; }), 0);
}

TEST(BindBody, CopiesOfAVertexGetTheSameWeights) {
    const Primitive soup = bound({soup_of(leg(), 0, 0)}, leg_skeleton())[0];
    EXPECT_EQ(largest_difference(soup, soup, 1), 0);
}

TEST(BindBody, ADamagedSoupGetsTheWeightsOfTheWholeMesh) {
    const Primitive whole = bound({leg()}, leg_skeleton())[0];
    EXPECT_LT(largest_difference(bound({soup_of(leg(), 2e-5F, 0.03F)}, leg_skeleton())[0], whole, 1), 0.05F);
    EXPECT_LT(largest_difference(bound({soup_of(leg(), 1e-3F, 0)}, leg_skeleton())[0], whole, 1), 0.25F);
}

TEST(BindBody, ADenseMeshGetsSmoothWeightsFromItsProxy) {
    const Primitive dense = bound({leg({.steps = 300, .sides = 160})}, leg_skeleton())[0];
    EXPECT_NEAR(weight_at(dense, {0.1F, 0.9F, 0}, 1), 0.5F * std::exp(-2.0F), 0.015F);
    EXPECT_LT(largest_step(dense, 1), 0.05F); // The steepest slope is 10 a metre, over edges of 1/300.
}

TEST(BindBody, PruningLeavesNoStep) {
    std::vector<Bone> chain; // Bones far shorter than the limb is thick, so that many reach each vertex.
    chain.reserve(21);
    for (Index joint = 0; joint < 21; ++joint) {
        chain.push_back({joint - 1, {0, 0.1F * static_cast<float>(joint), 0}, joint < 20});
    }
    const Primitive barrel = sweep({{{0, 0}, 0.4F}, {{0, 2}, 0.4F}}, {.steps = 800, .sides = 6});
    EXPECT_LT(largest_step(bound({barrel}, skeleton_of(chain))[0], 10), 0.04F); // Cutting off would jump by 0.17.
    for (int limit = 1; limit <= 3; ++limit) {
        const Primitive few = bound({barrel}, skeleton_of(chain), {.influences = limit})[0];
        float most = 0;
        for (const Influences& four : few.influences) {
            ASSERT_EQ(four.weights[limit], 0);
            most = std::max(most, four.weights[limit - 1]);
        }
        EXPECT_GT(most, 0);
    }
}

TEST(BindBody, ASymmetricMeshGetsSymmetricWeights) {
    const Scene skeleton = skeleton_of({{none, {0, 1, 0}},
                                        {0, {0.2F, 0.8F, 0}},
                                        {0, {-0.2F, 0.8F, 0}},
                                        {1, {0.5F, 0.1F, 0}, false},
                                        {2, {-0.5F, 0.1F, 0}, false}});
    const Primitive arch = bound(
        {sweep({{{0.5F, 0}, 0.1F}, {{0.25F, 0.8F}, 0.15F}, {{0, 1}, 0.1F}, {{-0.25F, 0.8F}, 0.15F}, {{-0.5F, 0}, 0.1F}},
               {.steps = 3})},
        skeleton)[0];
    for (std::size_t vertex = 0; vertex < arch.positions.size(); ++vertex) {
        ASSERT_NEAR(weight_of(arch, vertex, 1), weight_at(arch, arch.positions[vertex] * glm::vec3(-1, 1, 1), 2),
                    1e-5F);
    }
    EXPECT_EQ(weight_at(arch, {0.5F, 0, 0}, 1), 1);
}

TEST(BindBody, JointsOutsideTheMeshStillMoveItAndAreReported) {
    Scene scene = scene_of({leg()});
    const BindReport report =
        bind(scene, skeleton_of({{none, {0.15F, 0, 0}}, {0, {0.15F, 1, 0}}, {1, {0.15F, 2, 0}, false}}));
    EXPECT_EQ(report.outside_joints, (std::vector<Index>{0, 1}));
    EXPECT_TRUE(contains(report.warnings, "most joints lie outside"));
    EXPECT_GT(weight_at(scene.meshes[0].primitives[0], {0.1F, 1.6F, 0}, 1), 0.95F);
    EXPECT_GT(weight_at(scene.meshes[0].primitives[0], {0.1F, 0.4F, 0}, 0), 0.95F);
}

TEST(BindBody, AJointThatMovesNothingIsReported) {
    Scene scene = scene_of({leg()});
    const BindReport report = bind(
        scene, skeleton_of({{none, {0, 0.05F, 0}}, {0, {0, 1, 0}}, {1, {0, 1.95F, 0}, false}, {none, {0, 1, 0.8F}}}));
    EXPECT_EQ(report.idle_joints, std::vector<Index>{3});
    EXPECT_EQ(report.outside_joints, std::vector<Index>{3});
}

TEST(BindBody, ARootOnTheFloorMovesNothingItself) {
    Scene scene = scene_of(
        {sweep({{{0.5F, 0}, 0.1F}, {{0.5F, 1}, 0.1F}, {{0, 1.2F}, 0.1F}, {{-0.5F, 1}, 0.1F}, {{-0.5F, 0}, 0.1F}})});
    const Scene skeleton = skeleton_of({{none, {0, 0, 0}},
                                        {0, {0, 1.2F, 0}},
                                        {1, {0.5F, 1, 0}},
                                        {1, {-0.5F, 1, 0}},
                                        {2, {0.5F, 0, 0}, false},
                                        {3, {-0.5F, 0, 0}, false}});
    EXPECT_EQ(bind(scene, skeleton).idle_joints, std::vector<Index>{0});
}

TEST(BindBody, AFarSpeckChangesNothing) {
    const std::vector<Primitive> specked = bound(
        {leg(), {.indices = {0, 1, 2}, .positions = {{90, 0, 0}, {90, 1e-3F, 0}, {90, 0, 1e-3F}}}}, leg_skeleton());
    EXPECT_LT(largest_difference(specked[0], bound({leg()}, leg_skeleton())[0], 1), 1e-3F);
}

Primitive random_soup(Dice& dice) {
    Primitive soup{.topology = dice.below(8) == 0 ? Topology::points : Topology::triangles};
    const int vertices = 1 + dice.below(60);
    const bool snapped = dice.below(2) == 0; // Gives copies, and triangles without area.
    const glm::vec3 squash(1, 1, dice.below(4) == 0 ? 0 : 1);
    for (int vertex = 0; vertex < vertices; ++vertex) {
        const glm::vec3 place = dice.vector(-1, 1) * squash;
        soup.positions.push_back(snapped ? glm::round(place) : place);
    }
    for (int corner = 3 + 3 * dice.below(80); corner > 0; --corner) {
        soup.indices.push_back(dice.below(vertices));
    }
    return soup;
}

TEST(BindBody, RandomSoupsGetSoundWeights) {
    for (int seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        std::vector<Bone> bones{{none, {-1, -1, 0}}, {0, {1, 1, 0}}};
        for (int more = dice.below(12); more > 0; --more) {
            bones.push_back({dice.below(static_cast<int>(bones.size()) + 1) - 1,
                             dice.below(4) == 0 ? bones.back().place : dice.vector(-1, 1) * glm::vec3(1, 1, 0.1F),
                             dice.below(4) > 0});
        }
        const BindOptions options{dice.below(8) == 0 ? BindMethod::distance : BindMethod::heat, 1 + dice.below(4)};
        const std::vector<Primitive> parts{random_soup(dice), random_soup(dice),
                                           cuboid({-1, -1, -1}, {1, 1, dice.between(-1, 1)})};
        Scene body = scene_of(parts);
        bind(body, skeleton_of(bones), options);
        validate(body); // Every vertex has finite weights that sum to 1.
        Scene garment = scene_of({parts[2], random_soup(dice)});
        transfer_weights(garment, body);
        validate(garment);
        EXPECT_EQ(garment.meshes[0].primitives[1].influences.size(), garment.meshes[0].primitives[1].positions.size());
    }
}

} // namespace
} // namespace sinew::test
