// What the network's labels settle that the medial tree alone cannot.
#include "creatures.h"
#include "fitted.h"

#include <sinew/anatomy.h>
#include <sinew/threads.h>

namespace sinew::test {
namespace {

TEST(FitEvidence, PigtailsThatHangToTheWaistAreNoArms) {
    Figure figure = person({.left_arm = 88, .right_arm = 88, .head = 0.2F});
    for (const float x : {1.0F, -1.0F}) {
        figure.add_capsule({0.18F * x, 1.85F, -0.05F}, {0.42F * x, 1.7F, -0.08F}, 0.04F, 0.07F);
        figure.add_capsule({0.42F * x, 1.7F, -0.08F}, {0.48F * x, 1.1F, -0.08F}, 0.07F, 0.03F);
    }
    const rigging::fitting::Fitted fitted = fit_body(figure);
    EXPECT_EQ(fitted.body.all(ChainKind::arm).size(), 2U);
    EXPECT_TRUE(matches(fitted.report, figure, 0.11F));
}

TEST(FitEvidence, AHeapOfRocksStaysBehindAsABase) {
    Figure figure = dog();
    const std::size_t own = figure.corners.size();
    for (const float z : {-0.3F, 0.0F, 0.3F}) {
        figure.add_capsule({-0.15F, -0.19F, z}, {0.15F, -0.2F, z + 0.03F}, 0.2F, 0.21F);
    }
    const rigging::fitting::Fitted fitted = fit_body(figure);
    EXPECT_EQ(fitted.report.template_name, "quadruped");
    ASSERT_EQ(fitted.still.size(), figure.corners.size());
    const auto rocks = fitted.still.begin() + static_cast<std::ptrdiff_t>(own);
    EXPECT_EQ(std::count(fitted.still.begin(), rocks, true), 0);
    EXPECT_EQ(std::count(rocks, fitted.still.end(), false), 0);
}

TEST(FitEvidence, NineRandomBodiesInTenGetTheirOwnPlanAndHeading) {
    int right = 0;
    constexpr unsigned bodies = 20;
    for (unsigned seed = 500; seed < 500 + bodies; ++seed) {
        const std::string plan = rig_templates()[seed % 6];
        const Figure figure = plan == "humanoid" ? random_person(seed) : random_creature(plan, seed);
        const RigReport report =
            rigging::fitting::fit(
                rigging::fitting::outside_of(figure.transformed({.rotation = random_heading(seed)}).scene()), {})
                .report;
        const glm::quat left_over = report.placement.rotation * random_heading(seed);
        right += static_cast<int>(report.template_name == plan && std::abs(left_over.w) > std::cos(10 * degree));
    }
    EXPECT_GE(right, 18);
}

TEST(FitEvidence, IsTheSameOnAnyNumberOfThreads) {
    const std::size_t before = thread_count();
    set_thread_count(1);
    const RigReport alone = fit(dog());
    set_thread_count(3);
    const RigReport shared = fit(dog());
    set_thread_count(before);
    EXPECT_EQ(alone.markers, shared.markers);
}

TEST(FitEvidence, PinningTheArmsLeavesTheHeadWhereItIs) {
    const Figure figure = person({.left_arm = 80, .right_arm = 80});
    const RigReport pinned = fit(figure, {.markers = {{"LeftArm", {0.19F, 1.1F, 0}}, {"RightArm", {-0.19F, 1.1F, 0}}}});
    EXPECT_LT(glm::distance(position_of(pinned, "Head"), position_of(fit(figure), "Head")), 0.01F);
}

TEST(FitEvidence, AMarkerGivesAnAnimalTheArmOrHipBoneThatItNames) {
    const std::vector<Marker> markers{{"LeftArm", {0.08F, 0.6F, 0.3F}}, {"LeftHindHip", {0.04F, 0.56F, -0.3F}}};
    const RigReport report = fit(dog(), {.markers = markers});
    EXPECT_EQ(report.template_name, "quadruped");
    EXPECT_EQ(position_of(report, "LeftArm"), markers[0].position);
    EXPECT_EQ(position_of(report, "LeftHindHip"), markers[1].position);
}

TEST(FitEvidence, TheFinsOfAFishWithNamelessJointsAreReadAsFins) {
    Scene scene = random_creature("fish", 103).scene();
    rig(scene);
    for (Node& node : scene.nodes) {
        node.name.clear();
    }
    const std::vector<JointChain> chains = anatomy(scene);
    EXPECT_GE(std::ranges::count(chains, ChainKind::fin, &JointChain::kind), 2);
    EXPECT_EQ(std::ranges::count(chains, ChainKind::leg, &JointChain::kind), 0);
}

} // namespace
} // namespace sinew::test
