// Fitting alone, without binding.
#include "fitted.h"
#include "support/scratch.h"

#include <sinew/animation.h>

namespace sinew::test {
namespace {

constexpr float close_fit = 0.05F; // Under 3% of a person's height.
constexpr float rough_fit = 0.09F;

const Transform lying{.translation = {3, -2, 1},
                      .rotation = glm::angleAxis(glm::half_pi<float>(), glm::vec3(1, 0, 0)) *
                                  glm::angleAxis(glm::half_pi<float>(), glm::vec3(0, 1, 0))};

TEST(Fit, FindsTheJointsWithArmsLevelSlopingOrHanging) {
    for (const float drop : {0.0F, 45.0F, 86.0F}) {
        const Figure figure = person({.left_arm = drop, .right_arm = drop});
        const RigReport report = fit(figure);
        EXPECT_EQ(report.template_name, "humanoid");
        EXPECT_TRUE(matches(report, figure, close_fit)) << drop;
        EXPECT_EQ(report.warnings, Warnings()) << drop;
        EXPECT_FALSE(has_joint(report, "LeftHandIndex1")) << "a mitten has no fingers";
    }
}

TEST(Fit, FindsArmsThatLieAgainstTheBody) {
    const Figure figure = person({.left_arm = 92, .right_arm = 92});
    EXPECT_TRUE(matches(fit(figure), figure, rough_fit));
}

TEST(Fit, IsSymmetricAndBendsKneesForwardAndElbowsBack) {
    const RigReport report = fit(person());
    for (std::size_t i = 0; i < report.markers.size(); ++i) {
        const glm::vec3 twin = report.markers[report.twins[i] == none ? i : report.twins[i]].position;
        EXPECT_LT(glm::distance(report.markers[i].position * glm::vec3(-1, 1, 1), twin), 1e-4F)
            << report.markers[i].joint;
    }
    const auto bend = [&](const char* before, const char* hinge, const char* after) {
        return position_of(report, hinge).z - (position_of(report, before).z + position_of(report, after).z) / 2;
    };
    EXPECT_GT(bend("LeftUpLeg", "LeftLeg", "LeftFoot"), 0.005F);
    EXPECT_LT(bend("LeftArm", "LeftForeArm", "LeftHand"), -0.005F);
}

TEST(Fit, PointsYAlongEachBoneAndZAhead) {
    const Scene skeleton = fit_body(person({.left_arm = 30, .right_arm = 30})).skeleton;
    const std::vector<Affine> model = local_to_model(skeleton, default_pose(skeleton));
    for (const char* name : {"Spine1", "Head", "LeftForeArm", "RightHand", "LeftLeg", "RightFoot"}) {
        const Node& node = skeleton.nodes[find_node(skeleton, name)];
        EXPECT_GT(glm::normalize(node.local.translation).y, 0.9999F) << name;
        EXPECT_GT(to_matrix(model[node.parent])[2].z, 0.9F) << name;
    }
}

TEST(Fit, FollowsEachArmOfAnUnevenPose) {
    const Figure figure = person({.left_arm = 5, .right_arm = 60});
    EXPECT_TRUE(matches(fit(figure), figure, close_fit));
}

TEST(Fit, KeepsTheBodysProportionsUnderAHugeHead) {
    const Figure figure = person({.head = 0.5F});
    const RigReport report = fit(figure);
    EXPECT_TRUE(matches(report, figure, rough_fit));
    EXPECT_NEAR(position_of(report, "Head").y, 1.57F, rough_fit);
}

TEST(Fit, TakesNoPropForALimb) {
    Figure figure = person({.left_arm = 30, .right_arm = 30});
    const glm::vec3 right = figure.joints["RightHand"] + glm::vec3(-0.07F, -0.04F, 0);
    const glm::vec3 left = figure.joints["LeftHand"] + glm::vec3(0.07F, -0.04F, 0);
    figure.add_capsule({right.x, -0.1F, 0}, {right.x, 2.1F, 0}, 0.02F, 0.02F);
    figure.add_capsule(left, left + glm::vec3(0.3F, 0, 0.7F), 0.02F, 0.02F);
    EXPECT_TRUE(matches(fit(figure), figure, rough_fit));
}

TEST(Fit, GuessesTheHipsUnderALongSkirtAndSaysSo) {
    Figure figure = person({.left_arm = 40, .right_arm = 40});
    figure.add_skirt(1.05F, 0.15F, 0.15F, 0.3F);
    const RigReport report = fit(figure);
    EXPECT_TRUE(matches(report, figure, rough_fit));
    EXPECT_TRUE(contains(report.warnings, "unsure of the left leg (LeftUpLeg"));
}

TEST(Fit, PartsLegsThatTouch) {
    const Figure figure = person({.stance = 0.035F});
    EXPECT_TRUE(matches(fit(figure), figure, rough_fit));
}

TEST(Fit, SurvivesMissingAndFlippedTrianglesAndAFarSpeck) {
    const Figure whole = person();
    Figure soup{.corners = {{90, 0, 0}, {90, 0.01F, 0}, {90, 0, 0.01F}}, .joints = whole.joints};
    std::uint32_t random = 1;
    for (std::size_t i = 0; i < whole.corners.size(); i += 3) {
        random = random * 1664525U + 1013904223U;
        const std::uint32_t percent = (random >> 16U) % 100;
        const std::size_t second = percent < 15 ? 2 : 1;
        if (percent >= 4) {
            soup.corners.insert(soup.corners.end(),
                                {whole.corners[i], whole.corners[i + second], whole.corners[i + 3 - second]});
        }
    }
    EXPECT_TRUE(matches(fit(soup), soup, close_fit));
}

TEST(Fit, JoinsLimbsThatFloatApart) {
    Figure robot;
    robot.add_capsule({0, 1, 0}, {0, 1.35F, 0}, 0.15F, 0.15F);
    robot.add_capsule({0, 1.66F, 0}, {0, 1.68F, 0}, 0.12F, 0.12F);
    for (const float x : {1.0F, -1.0F}) {
        robot.add_capsule({x * 0.24F, 1.38F, 0}, {x * 0.42F, 1.38F, 0}, 0.05F, 0.045F);
        robot.add_capsule({x * 0.55F, 1.38F, 0}, {x * 0.85F, 1.38F, 0}, 0.045F, 0.04F);
        robot.add_capsule({x * 0.11F, 0.78F, 0}, {x * 0.11F, 0.06F, 0}, 0.07F, 0.06F);
    }
    robot.joints = {
        {"LeftForeArm", {0.46F, 1.38F, 0}}, {"RightHand", {-0.7F, 1.38F, 0}}, {"LeftLeg", {0.11F, 0.47F, 0}}};
    EXPECT_TRUE(matches(fit(robot), robot, rough_fit)); // With no feet and no face, it faces as its file does.
    const glm::quat quarter = glm::angleAxis(glm::half_pi<float>(), glm::vec3(0, 1, 0));
    EXPECT_TRUE(contains(fit(robot.transformed({.rotation = quarter})).warnings, "unsure which side is the front"));
}

TEST(Fit, FindsUpAndFrontInAnyUnit) {
    const float quarter = glm::half_pi<float>();
    for (const glm::vec3 angles : {glm::vec3(quarter, 0, 0), glm::vec3(0, 2 * quarter, 0),
                                   glm::vec3(2 * quarter, quarter, 0), glm::vec3(0, 0, quarter)}) {
        const glm::quat turn(angles);
        const Figure figure = person().transformed({{500, 0, -70}, turn, glm::vec3(100)});
        const RigReport report = fit(figure);
        EXPECT_TRUE(matches(report, figure, 100 * close_fit));
        EXPECT_NEAR(std::abs((report.placement.rotation * turn).w), 1, 1e-5F);
    }
}

TEST(Fit, FitsATurnedBodyAsOneThatLiesSquare) {
    const Figure figure = person({.left_arm = 84, .right_arm = 84, .stance = 0.05F});
    const glm::quat turn = glm::angleAxis(0.65F, glm::vec3(0, 1, 0));
    const RigReport square = fit(figure);
    const RigReport turned = fit(figure.transformed({.rotation = turn}));
    EXPECT_GT(std::abs(glm::dot(turned.placement.rotation, glm::conjugate(turn))), 0.9999F);
    for (const auto& [joint, place] : figure.joints) {
        EXPECT_LT(glm::distance(position_of(turned, joint), turn * position_of(square, joint)), 0.015F) << joint;
    }
}

TEST(Fit, NamesEachFinger) {
    Figure figure = person({.left_arm = 20, .right_arm = 20, .fingers = true});
    std::erase_if(figure.joints, [](const auto& joint) { return !joint.first.ends_with("_End"); });
    ASSERT_EQ(figure.joints.size(), 10U);
    EXPECT_TRUE(matches(fit(figure), figure, 0.014F));
}

TEST(Fit, ChoosesTheQuadrupedForADog) {
    const Figure figure = dog().transformed(lying);
    const RigReport report = fit(figure);
    EXPECT_EQ(report.template_name, "quadruped");
    EXPECT_TRUE(matches(report, figure, 0.07F));
}

TEST(Fit, GivesNoTailToAnAnimalWithout) {
    const RigReport report = fit(dog(false));
    EXPECT_TRUE(matches(report, dog(false), 0.07F));
    EXPECT_FALSE(has_joint(report, "Tail"));
}

TEST(Fit, RefusesWhatIsNoCharacter) {
    Figure ball;
    ball.add_capsule({0, 0, 0}, {0, 0.01F, 0}, 1, 1);
    Figure pawn;
    pawn.add_capsule({0, 0.3F, 0}, {0, 1.2F, 0}, 0.3F, 0.25F);
    pawn.add_capsule({0, 1.6F, 0}, {0, 1.62F, 0}, 0.18F, 0.18F);
    const Figure sheet{.corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    for (const Figure& figure : {teapot(), ball, pawn, sheet}) {
        EXPECT_TRUE(contains(error_of([&] { (void)fit(figure); }), "does not look like a creature"));
    }
    EXPECT_TRUE(contains(error_of([] { (void)fit(dog(), {.template_name = "humanoid"}); }),
                         "does not look like the template humanoid"));
    EXPECT_TRUE(contains(error_of([] { (void)fit({}); }), "no triangles"));
    EXPECT_TRUE(contains(error_of([] { (void)fit({.corners = std::vector(3, glm::vec3(1))}); }), "too small"));
}

TEST(Fit, AnEndStaysOnTheSkinWhenItsJointSlidesAlongTheBone) {
    const Figure figure = person({.head = 0.3F});
    const RigReport free = fit(figure);
    const glm::vec3 top = position_of(free, "Head_End");
    const RigReport pinned = fit(figure, {.markers = {{"Head", glm::mix(position_of(free, "Head"), top, 0.6F)}}});
    EXPECT_LT(glm::distance(position_of(pinned, "Head_End"), top), 0.01F);
}

TEST(Fit, AFootStaysOnTheFloorWhenItsHipIsMovedFar) {
    const RigReport free = fit(person());
    const Marker hip{"LeftUpLeg", position_of(free, "LeftUpLeg") + glm::vec3(0, 0.35F, 0)};
    EXPECT_LT(glm::distance(position_of(fit(person(), {.markers = {hip}}), "LeftFoot"), position_of(free, "LeftFoot")),
              0.01F);
}

TEST(Fit, DoubtsTwinsOfDifferentLengths) {
    EXPECT_TRUE(
        contains(fit(person(), {.markers = {{"LeftHand_End", {1.3F, 1.44F, 0}}}}).warnings, "two sides differ"));
}

TEST(Fit, FitsTheOtherJointsAroundAMarker) {
    const Figure figure = person();
    const RigReport free = fit(figure);
    const Marker hip{"LeftUpLeg", position_of(free, "LeftUpLeg") + glm::vec3(0, 0.1F, 0)};
    const RigReport pinned = fit(figure, {.markers = {hip}});
    const auto rise = [&](const char* joint) { return position_of(pinned, joint).y - position_of(free, joint).y; };
    EXPECT_EQ(position_of(pinned, "LeftUpLeg"), hip.position);
    EXPECT_NEAR(rise("LeftLeg"), 0.05F, 0.01F);
    EXPECT_EQ(rise("LeftFoot"), 0);
    EXPECT_EQ(rise("RightHand"), 0);
}

TEST(Fit, LetsOneMarkerSayWhichSideIsTheLeft) {
    const Figure figure = person();
    const RigReport report = fit(figure, {.markers = {{"LeftHand", figure.joints.at("RightHand")}}});
    EXPECT_LT((report.placement.rotation * glm::vec3(0, 0, 1)).z, -0.99F);
}

TEST(Fit, TakesMarkersOnAnyShape) {
    const std::vector<Marker> markers{{"Hips", {0, 1, 0}},
                                      {"Head", {0, 2.6F, 0}},
                                      {"LeftHand", {3, 2.3F, 0}},
                                      {"RightHand", {-2.7F, 2, 0}},
                                      {"LeftFoot", {0.7F, 0.2F, 0}}};
    const RigReport report = fit(teapot(), {.markers = markers});
    EXPECT_EQ(position_of(report, "LeftHand"), markers[2].position);
    EXPECT_NEAR(std::abs(report.placement.rotation.w), 1, 1e-5F);
    EXPECT_TRUE(contains(report.warnings, "unsure of"));
}

TEST(Fit, RefusesBadMarkersAndTemplates) {
    const Figure figure = person();
    const auto error = [&](const RigOptions& options) { return error_of([&] { (void)fit(figure, options); }); };
    const Scene empty;
    EXPECT_TRUE(contains(error({.markers = {{"Elbow", {0, 1, 0}}}}), "\"Elbow\" names no joint"));
    EXPECT_TRUE(contains(error({.markers = {{"Hips", {0, 1, 0}}, {"Hips", {0, 1, 0}}}}), "two markers"));
    EXPECT_TRUE(contains(error({.markers = {{"Hips", {0, 95, 0}}}}), "far from the mesh"));
    EXPECT_TRUE(contains(error({.template_name = "lamp"}), "humanoid, quadruped"));
    EXPECT_TRUE(contains(error({.template_skeleton = &empty}), "no skeleton"));
}

TEST(Fit, FitsAUsersSkeletonWithItsOwnNames) {
    Scene skeleton; // In centimetres, with a root on the floor, a twist joint, and no ends.
    const auto add = [&](const std::string& name, const std::string& parent, const glm::vec3& offset) {
        skeleton.nodes.push_back({.name = name, .parent = find_node(skeleton, parent), .local = {offset}});
    };
    add("root", "", {0, 0, 0});
    add("pelvis", "root", {0, 80, 0});
    add("chest", "pelvis", {0, 30, 0});
    add("skull", "chest", {0, 22, 0});
    for (const auto& [side, x] : {std::pair<std::string, float>{"_l", 1}, {"_r", -1}}) {
        add("upper" + side, "chest", {x * 15, 10, 0});
        add("lower" + side, "upper" + side, {x * 23, 0, 0});
        add("twist" + side, "lower" + side, {x * 11, 0, 0});
        add("hand" + side, "lower" + side, {x * 22, 0, 0});
        add("thigh" + side, "pelvis", {x * 8, -4, 0});
        add("calf" + side, "thigh" + side, {0, -35, 0});
        add("foot" + side, "calf" + side, {0, -34, 0});
    }
    Figure figure = person({.left_arm = 40, .right_arm = 40});
    const RigReport report = fit(figure, {.template_skeleton = &skeleton});
    const auto was = figure.joints;
    figure.joints = {{"root", {0, 0, 0}},
                     {"upper_l", was.at("LeftArm")},
                     {"hand_r", was.at("RightHand")},
                     {"twist_l", (was.at("LeftForeArm") + was.at("LeftHand")) / 2.0F},
                     {"calf_r", was.at("RightLeg")},
                     {"foot_l", was.at("LeftFoot")}};
    EXPECT_EQ(report.template_name, "");
    EXPECT_TRUE(matches(report, figure, close_fit));
}

} // namespace
} // namespace sinew::test
