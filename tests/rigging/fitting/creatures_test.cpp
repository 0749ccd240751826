// Bodies of every plan, and what comes with them in a file.
#include "creatures.h"
#include "fitted.h"
#include "support/scratch.h"

#include <sinew/error.h>

namespace sinew::test {
namespace {

using rigging::fitting::Fitted;

constexpr float limb_tolerance = 0.09F; // 5% of a person's height.
constexpr float tip_tolerance = 0.13F;

std::size_t count_of(const Fitted& fitted, ChainKind kind) {
    return fitted.body.all(kind).size();
}

void add_slab(Figure& figure, float half_width, float top, float thickness) {
    const auto corner = [&](int i) {
        return glm::vec3((i & 1) != 0 ? half_width : -half_width, (i & 2) != 0 ? top : top - thickness,
                         (i & 4) != 0 ? half_width : -half_width);
    };
    for (const int i :
         {2, 3, 7, 2, 7, 6, 0, 1, 5, 0, 5, 4, 0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5}) {
        figure.corners.push_back(corner(i));
    }
}

/// Whether the fit has that plan and those joints. A refusal is a miss like any other.
bool fits_as(const Figure& figure, std::string_view plan, float tolerance) {
    const rigging::fitting::Fitted fitted = rigging::fitting::fit(rigging::fitting::outside_of(figure.scene()), {});
    return fitted.refusal.empty() && fitted.report.template_name == plan && matches(fitted.report, figure, tolerance);
}

TEST(FitPeople, FindsTheLimbsOfMostInAnyPoseAndHeading) {
    int right = 0;
    for (unsigned seed = 0; seed < 10; ++seed) {
        const Figure figure = random_person(seed).transformed({.rotation = random_heading(seed)});
        right += static_cast<int>(fits_as(figure, "humanoid", limb_tolerance));
    }
    EXPECT_GE(right, 8);
}

struct Expected {
    const char* creature;
    const char* plan;
    std::size_t least_legs;
    std::size_t wings;
};

class FitCreatures : public testing::TestWithParam<Expected> {};

testing::AssertionResult is_fitted_rightly(const Expected& expected, unsigned seed) {
    const Figure figure = random_creature(expected.creature, seed).transformed({.rotation = random_heading(seed)});
    const Fitted fitted = rigging::fitting::fit(rigging::fitting::outside_of(figure.scene()), {});
    const glm::quat left_over = fitted.report.placement.rotation * random_heading(seed);
    if (!fitted.refusal.empty() || fitted.report.template_name != expected.plan) {
        return testing::AssertionFailure() << "taken for a " << fitted.report.template_name << fitted.refusal;
    }
    if (angle_between(left_over * upward, upward) > 3 * degree ||
        angle_between(left_over * forward, forward) > 15 * degree) {
        return testing::AssertionFailure() << "it stands askew";
    }
    if (count_of(fitted, ChainKind::leg) < expected.least_legs || count_of(fitted, ChainKind::wing) != expected.wings ||
        count_of(fitted, ChainKind::arm) != 0) {
        return testing::AssertionFailure() << "it has other limbs";
    }
    return matches(fitted.report, figure, tip_tolerance);
}

TEST_P(FitCreatures, MostStandFaceAheadAndHaveTheirOwnLimbs) {
    int right = 0;
    std::string misses;
    for (unsigned seed = 0; seed < 4; ++seed) {
        const testing::AssertionResult result = is_fitted_rightly(GetParam(), seed);
        right += result ? 1 : 0;
        misses += result ? "" : "\nseed " + std::to_string(seed) + ": " + result.message();
    }
    EXPECT_GE(right, 3) << misses;
}

INSTANTIATE_TEST_SUITE_P(Plans, FitCreatures,
                         testing::Values(Expected{"quadruped", "quadruped", 4, 0},
                                         Expected{"dragon", "quadruped", 4, 2}, Expected{"bird", "bird", 2, 2},
                                         Expected{"theropod", "theropod", 2, 0},
                                         Expected{"arthropod", "arthropod", 6, 0}, Expected{"fish", "fish", 0, 0},
                                         Expected{"snake", "snake", 0, 0}),
                         [](const auto& each) { return std::string(each.param.creature); });

TEST(FitHeads, GivesAJawOnlyToAnOpenMouth) {
    Figure figure = random_creature("theropod", 103);
    const RigReport closed = fit(figure);
    EXPECT_FALSE(has_joint(closed, "Jaw"));
    const glm::vec3 nose = figure.joints.at("Head_End");
    const glm::vec3 skull = position_of(closed, "Head");
    const glm::vec3 chin = skull + glm::angleAxis(42 * degree, leftward) * (0.9F * (nose - skull));
    figure.add_capsule(skull, chin, 0.14F * glm::distance(nose, skull), 0.08F * glm::distance(nose, skull));
    EXPECT_LT(glm::distance(position_of(fit(figure), "Jaw_End"), chin), 0.25F * glm::distance(nose, skull));
}

TEST(FitHeads, GivesEarsAChainAndAntlersNone) {
    const auto ears = [](bool forked) {
        Figure figure = dog();
        for (const float x : {1.0F, -1.0F}) {
            const glm::vec3 fork(0.09F * x, 0.87F, 0.46F);
            if (forked) {
                figure.add_capsule({0.04F * x, 0.76F, 0.47F}, fork, 0.022F, 0.022F);
                figure.add_capsule(fork, {0.12F * x, 0.96F, 0.42F}, 0.022F, 0.02F);
                figure.add_capsule(fork, {0.09F * x, 0.9F, 0.55F}, 0.015F, 0.015F);
            }
            for (const float edge : {0.02F, 0.035F, 0.05F, 0.065F, 0.08F}) { // A leaf.
                const glm::vec3 foot(edge * x, 0.79F - edge / 2, 0.47F);
                figure.add_capsule(foot, forked ? foot : glm::vec3(0.1F * x, 0.92F, 0.46F), 0.012F, 0.01F);
            }
        }
        return count_of(fit_body(figure), ChainKind::ear);
    };
    EXPECT_EQ(ears(false), 2U);
    EXPECT_EQ(ears(true), 0U);
}

TEST(FitPieces, LeavesOutABaseAGroundAndSpecks) {
    for (const glm::vec2 slab : {glm::vec2(0.5F, 0.15F), glm::vec2(6, 0)}) {
        Figure figure = person();
        const std::size_t own = figure.corners.size();
        add_slab(figure, slab.x, 0.005F, slab.y);
        figure.corners.insert(figure.corners.end(), {{0.1F, 2.4F, 0}, {0.102F, 2.4F, 0}, {0.1F, 2.4F, 0.002F}});
        const Fitted fitted = fit_body(figure, {.height = 0.9F, .centre = true});
        EXPECT_TRUE(matches(fitted.report, figure, 0.05F));
        EXPECT_NEAR(fitted.report.placement.scale.y, 0.5F, 0.005F);
        EXPECT_NEAR(fitted.report.placement.translation.y, 0, 0.005F);
        ASSERT_EQ(fitted.still.size(), figure.corners.size());
        EXPECT_EQ(std::ranges::count(fitted.still, true), 36);
        EXPECT_TRUE(fitted.still[own]);
    }
}

TEST(FitPieces, RefusesTwoCharacters) {
    Figure both = person();
    const Figure second = dog().transformed({.translation = {1.3F, 0, 0}, .scale = glm::vec3(1.5F)});
    both.corners.insert(both.corners.end(), second.corners.begin(), second.corners.end());
    EXPECT_TRUE(contains(error_of([&] { (void)fit(both); }), "two or more characters"));
}

TEST(FitPieces, TakesTwoPartsAboveEachOtherForOneBody) {
    Figure figure = dog();
    const Figure rider = person().transformed({.translation = {0, 0.84F, 0}, .scale = glm::vec3(0.7F)});
    figure.corners.insert(figure.corners.end(), rider.corners.begin(), rider.corners.end());
    EXPECT_NO_THROW((void)guess_markers(figure.scene()));
}

TEST(FitLegs, TakesLegsThatArchAboveALowBody) {
    Figure figure;
    figure.add_capsule({0, 0.08F, -0.25F}, {0, 0.06F, 0.15F}, 0.07F, 0.05F);
    for (const float x : {1.0F, -1.0F}) {
        for (const float z : {-1.0F, -0.35F, 0.35F, 1.0F}) {
            const glm::vec3 knee(0.3F * x, 0.2F, 0.35F * z);
            figure.add_capsule({0.04F * x, 0.04F, 0.12F * z}, knee, 0.013F, 0.013F);
            figure.add_capsule(knee, {0.65F * x, 0.01F, 0.7F * z}, 0.013F, 0.01F);
        }
    }
    const Fitted fitted = fit_body(figure);
    EXPECT_EQ(count_of(fitted, ChainKind::leg), 8U);
    EXPECT_FALSE(contains(fitted.report.warnings, "only roughly"));
}

TEST(FitTemplates, FreeTakesATeapotAsItStandsAndDoubtsIt) {
    const RigReport report = fit(teapot(), {.template_name = "free"});
    EXPECT_EQ(report.template_name, "free");
    EXPECT_GT((report.placement.rotation * upward).y, 0.999F);
    ASSERT_FALSE(report.warnings.empty());
    EXPECT_EQ(report.warnings[0].kind, WarningKind::unsure);
}

TEST(FitTemplates, LaysOneDragonsSkeletonIntoAnother) {
    const Scene skeleton = fit_body(random_creature("dragon", 1)).skeleton;
    const Figure figure = random_creature("dragon", 2);
    const RigReport report = fit(figure, {.template_skeleton = &skeleton});
    EXPECT_EQ(report.markers.size(), skeleton.nodes.size());
    EXPECT_TRUE(matches(report, figure, tip_tolerance));
}

TEST(FitTemplates, ObeysAKnownUp) {
    const Figure lying = person().transformed({.rotation = glm::angleAxis(pi / 2, leftward)});
    EXPECT_GT((fit(lying, {.template_name = "free", .upright = true}).placement.rotation * upward).y, 0.9F);
}

TEST(FitMarkers, AddTheChainsThatTheyName) {
    const std::vector<Marker> markers{{"Tail", {0, 0.95F, -0.1F}},
                                      {"Tail5", {0, 0.7F, -0.5F}},
                                      {"LeftWing1", {0.1F, 1.4F, -0.1F}},
                                      {"LeftWing_End", {0.7F, 1.7F, -0.3F}},
                                      {"Hair2_1", {0, 1.7F, -0.1F}},
                                      {"Neck1", {0, 1.54F, 0}},
                                      {"RightHandIndex2", {-0.85F, 1.44F, 0.03F}}};
    const Fitted fitted = fit_body(person(), {.markers = markers});
    EXPECT_EQ(fitted.report.template_name, "humanoid");
    for (const Marker& marker : markers) {
        EXPECT_EQ(position_of(fitted.report, marker.joint), marker.position);
    }
    EXPECT_LT(glm::distance(position_of(fitted.report, "Tail2"), glm::vec3(0, 0.85F, -0.26F)), 0.02F);
    EXPECT_EQ(count_of(fitted, ChainKind::wing), 1U);
    EXPECT_EQ(fitted.body.find(ChainKind::neck)->joints.size(), 2U);
}

TEST(FitVerdict, TrustsHiddenLegsLessThanPlainArms) {
    Figure figure = person({.left_arm = 40, .right_arm = 40});
    figure.add_skirt(1.05F, 0, 0.15F, 0.3F);
    const RigReport report = fit(figure);
    const auto confidence = [&](const char* joint) {
        const auto verdict = std::ranges::find(report.chains, joint, &ChainVerdict::joint);
        return verdict == report.chains.end() ? -1 : verdict->confidence;
    };
    EXPECT_GT(confidence("LeftUpLeg"), 0);
    EXPECT_LT(confidence("LeftUpLeg"), 0.9F * confidence("LeftShoulder"));
    EXPECT_TRUE(contains(report.warnings, "unsure of the left leg"));
}

} // namespace
} // namespace sinew::test
