#include "fitted.h"
#include "support/scratch.h"

#include <sinew/animation.h>
#include <sinew/retarget.h>

namespace sinew::test {
namespace {

/// With its vertices last, in enough rings to bend.
Figure in_skirt(float hem, float hem_radius) {
    constexpr int rings = 8;
    Figure figure = person({.left_arm = 30, .right_arm = 30});
    const auto at = [&](int ring) {
        return glm::mix(glm::vec2(1.05F, 0.17F), glm::vec2(hem, hem_radius), static_cast<float>(ring) / rings);
    };
    for (int ring = 0; ring < rings; ++ring) {
        figure.add_skirt(at(ring).x, at(ring + 1).x, at(ring).y, at(ring + 1).y);
    }
    return figure;
}

TEST(Skirts, GetChainsFromEachThighToTheHem) {
    for (const float hem : {0.7F, 0.4F, 0.1F}) {
        const Body body = fit_body(in_skirt(hem, 0.3F)).body;
        const std::vector<const Chain*> chains = body.all(ChainKind::loose);
        ASSERT_EQ(chains.size(), 8U) << hem;
        for (const Chain* chain : chains) {
            const glm::vec3 tip = body.skeleton.at(chain->tip);
            EXPECT_NEAR(tip.y, hem, 0.04F);
            EXPECT_NEAR(std::hypot(tip.x, tip.z), 0.3F, 0.035F);
            EXPECT_EQ(body.skeleton[chain->anchor].name, tip.x > 0 ? "LeftUpLeg" : "RightUpLeg");
            EXPECT_TRUE(body.skeleton[chain->tip].name.starts_with(tip.x > 0 ? "LeftSkirt" : "RightSkirt"));
            EXPECT_EQ((chain->rank < 2), (tip.z > 0)); // They count from the front.
        }
    }
}

TEST(Skirts, AMarkerMovesItsOwnChainOrAddsOneToTheThigh) {
    const Figure figure = in_skirt(0.4F, 0.3F);
    const RigReport plain = fit(figure);
    const RigReport marked = fit(figure, {.markers = {{"LeftSkirt4_End", {0.2F, 0.5F, 0.3F}}}});
    EXPECT_LT(glm::distance(position_of(marked, "LeftSkirt1_End"), position_of(plain, "LeftSkirt1_End")), 0.01F);
    EXPECT_LT(glm::distance(position_of(marked, "LeftSkirt3_End"), position_of(plain, "LeftSkirt3_End")), 0.01F);

    const Body body =
        fit_body(person(), {.markers = {{"LeftSkirt1_1", {0.1F, 0.9F, 0.1F}}, {"LeftSkirt1_End", {0.1F, 0.5F, 0.2F}}}})
            .body;
    ASSERT_EQ(body.all(ChainKind::loose).size(), 1U);
    EXPECT_EQ(body.skeleton[body.all(ChainKind::loose)[0]->anchor].name, "LeftUpLeg");
}

TEST(Skirts, LegsThatTouchAndABellyAreNone) {
    Figure stout = person({.left_arm = 20, .right_arm = 20});
    stout.add_capsule({0, 0.75F, 0}, {0, 1.1F, 0}, 0.3F, 0.25F);
    for (const Figure& figure : {person({.stance = 0.035F}), stout}) {
        EXPECT_TRUE(fit_body(figure).body.all(ChainKind::loose).empty());
    }
}

TEST(Skirts, LegsUnderAWideGownStandUnderTheHips) {
    Figure figure = in_skirt(0.02F, 0.55F);
    figure.add_skirt(0.02F, 0.02F, 0.55F, 0);
    const RigReport report = fit(figure);
    EXPECT_NEAR(position_of(report, "LeftFoot").x, 0.1F, 0.04F);
    EXPECT_GT(report.placement.rotation.w, 0.99F);
}

TEST(Skirts, TheHemSwingsAndTheLegsInsideItDoNot) {
    Scene scene = in_skirt(0.5F, 0.3F).scene();
    (void)rig(scene);
    const auto skin = [&](bool springs) {
        Pose pose = default_pose(scene);
        sample(scene, retarget(builtin_motion("run"), scene, {.springs = springs}), 0.2F, pose);
        return posed(scene, pose).meshes[0].primitives[0].positions;
    };
    const std::vector<glm::vec3> swung = skin(true);
    const std::vector<glm::vec3> stiff = skin(false);
    const std::size_t first = person().corners.size();
    std::array<float, 2> moves{};
    for (std::size_t i = 0; i < swung.size(); ++i) {
        moves.at(i < first ? 0 : 1) = std::max(moves.at(i < first ? 0 : 1), glm::distance(swung[i], stiff[i]));
    }
    EXPECT_LT(moves[0], 1e-3F);
    EXPECT_GT(moves[1], 0.03F);
}

} // namespace
} // namespace sinew::test
