#include "builder.h"

#include <sinew/anatomy.h>

namespace sinew::test {
namespace {

/// Each chain as its side, its kind and its first joint, in order of their text.
std::vector<std::string> chains_of(const Scene& scene, const Scene& named) {
    std::vector<std::string> lines;
    for (const JointChain& chain : anatomy(scene)) {
        const std::string side = chain.side == BodySide::middle ? "" : std::string(to_string(chain.side)) + " ";
        lines.push_back(side + std::string(to_string(chain.kind)) + " " + named.nodes[chain.joints[0]].name);
    }
    std::ranges::sort(lines);
    return lines;
}

TEST(Anatomy, CreaturesAreReadByShapeWhicheverWayTheyFace) {
    using Lines = std::vector<std::string>;
    for (const auto& [creature, lines] : std::vector<std::pair<Scene, Lines>>{
             {insect(0.5F, 0.8F, 2),
              {"head n1", "left leg a1", "left leg b1", "left leg c1", "right leg d1", "right leg e1", "right leg f1",
               "trunk s1"}},
             {bird(0.8F, 0.3F, 3),
              {"head h", "left leg b1", "left wing a1", "neck n1", "right leg e1", "right wing d1", "tail t1",
               "trunk s1"}},
             {fish(1, 5), {"left fin a1", "right fin d1", "tail t1", "trunk n1"}},
             {fish(2, 12, false), {"tail t1", "trunk n1"}},
             {blocky(0.4F, 0.4F),
              {"head n1", "left arm a1", "left leg b1", "right arm d1", "right leg e1", "trunk s1"}}}) {
        EXPECT_EQ(chains_of(nameless(creature), creature), lines);
    }
    Scene turned = fish(1, 5);
    rotate(turned, turn_about(y_axis, 90));
    EXPECT_EQ(chains_of(turned, turned), chains_of(fish(1, 5), turned));
}

TEST(Anatomy, LimbsThatAllHangFromOneWeightlessJointStayApart) {
    Builder body;
    const glm::vec3 hips(0, 0.36F, 0);
    body.add("hub", "Root", hips, hips);
    body.chain("s", "hub", {hips, {0, 0.55F, 0}, {0, 0.75F, 0}, {0, 0.85F, 0}}, 0.12F);
    for (const float side : {1.0F, -1.0F}) {
        body.chain(side > 0 ? "a" : "c", "hub",
                   {{0.2F * side, 0.69F, 0}, {0.2F * side, 0.53F, 0}, {0.2F * side, 0.37F, 0}});
        body.chain(side > 0 ? "b" : "d", "hub",
                   {{0.07F * side, 0.34F, 0}, {0.07F * side, 0.18F, 0}, {0.07F * side, 0.02F, 0}});
    }
    const Scene scene = body.finish(true);
    const std::vector<std::string> lines = chains_of(scene, scene);
    for (const std::string line : {"left arm a1", "left leg b1", "right arm c1", "right leg d1"}) {
        EXPECT_EQ(std::ranges::count(lines, line), 1) << line;
    }
}

TEST(Anatomy, GivesTwinsAnchorsAndThickness) {
    const Scene body = biped({.ornaments = true, .belly = 0.1F});
    const std::vector<JointChain> chains = anatomy(body);
    ASSERT_FALSE(chains.empty());
    EXPECT_EQ(chains[0].kind, ChainKind::trunk);
    EXPECT_NEAR(chains[0].thickness, 0.141F, 0.005F); // The corners of its boxes.
    const auto arm = std::ranges::find(chains, ChainKind::arm, &JointChain::kind);
    EXPECT_EQ(body.nodes[arm->anchor].name, "Spine3");
    EXPECT_EQ(body.nodes[chains[arm->twin].joints.back()].name, "RightHand");
    EXPECT_EQ(std::ranges::count(chains, ChainKind::loose, &JointChain::kind), 4);
    EXPECT_TRUE(anatomy(posed(body, default_pose(body))).empty());
}

TEST(Creatures, SixLegsFollowByTheirOrder) {
    const Scene motion = holding(insect(0.4F, 0.6F, 2), "b1", 30, z_axis);
    const Scene body = insect(0.8F, 1.5F, 4);
    const Clip clip = retarget(motion, body);
    const Moment moment(body, clip, 0.5F);
    const Moment rest(body, {}, 0);
    EXPECT_LT(degrees_between(moment.bone("b1", "b4"), turn_about(z_axis, 30) * rest.bone("b1", "b4")), 4);
    for (const std::string joint : {"a4", "c4", "d4", "e4", "f4", "n1"}) {
        EXPECT_LT(glm::distance(moment.at(joint), rest.at(joint)), 0.02F) << joint;
    }
}

TEST(Creatures, ALegWithNoPartnerIsNamed) {
    const Warnings warnings =
        retarget(holding(quadruped(0.4F, 0.6F), "Brush1", 10, y_axis), insect(0.5F, 0.8F, 2)).warnings;
    EXPECT_TRUE(contains(warnings, "the character's second left leg and second right leg"));
    EXPECT_TRUE(contains(warnings, "no partner for the motion's tail"));
}

TEST(Creatures, WingsGoToWingsAndALevelSpineStaysLevel) {
    const Scene motion =
        holding(holding(holding(bird(0.6F, 0.3F, 2), "a1", 50, z_axis), "d1", 20, z_axis), "t1", 25, x_axis);
    const Scene body = bird(1.4F, 0.5F, 5);
    const Clip clip = retarget(motion, body);
    const Moment moment(body, clip, 0.5F);
    EXPECT_LT(degrees_between(moment.bone("a1", "a5"), turn_about(z_axis, 50) * x_axis), 0.5F);
    EXPECT_LT(degrees_between(moment.bone("d1", "d5"), turn_about(z_axis, 20) * -x_axis), 0.5F);
    EXPECT_LT(degrees_between(moment.bone("t1", "t5"), turn_about(x_axis, 25) * -z_axis), 0.5F);
    EXPECT_LT(degrees_between(moment.bone("s1", "n1"), z_axis), 0.5F);
    EXPECT_NEAR(moment.lowest(), 0, 0.005F);
}

TEST(Creatures, AFishBendsAtTheSameShareOfItsLength) {
    const Scene motion = holding(holding(fish(1, 4), "t3", 40, y_axis), "a1", 30, z_axis);
    const Scene body = fish(3, 12);
    const Clip clip = retarget(motion, body);
    const Moment moment(body, clip, 0.5F);
    EXPECT_LT(degrees_between(moment.bone("t1", "t4"), -z_axis), 0.5F);
    EXPECT_LT(degrees_between(moment.bone("t9", "t12"), turn_about(y_axis, 40) * -z_axis), 0.5F);
    EXPECT_LT(degrees_between(moment.turn("a2"), turn_about(z_axis, 30)), 0.5F);
    EXPECT_LT(degrees_between(moment.turn("d2"), turn_about(z_axis, 0)), 0.5F);
}

TEST(Creatures, ASnakeTakesTheCurveOfOneWithMoreJoints) {
    const Scene motion = holding(holding(fish(2, 16, false), "t5", 50, y_axis), "t13", -50, y_axis);
    const Scene body = fish(1, 8, false);
    const Clip clip = retarget(motion, body);
    const Moment moment(body, clip, 0.5F);
    EXPECT_LT(degrees_between(moment.bone("t4", "t6"), turn_about(y_axis, 50) * -z_axis), 0.5F);
    EXPECT_LT(degrees_between(moment.turn("t8"), turn_about(y_axis, 0)), 0.5F);
    EXPECT_NEAR(moment.at("t8").y, 0.2F, 1e-3F);
}

TEST(Creatures, LimbsOfOneBoneAreLimbs) {
    const Scene person = holding(holding(biped(), "LeftArm", -60, z_axis), "RightUpLeg", -40, x_axis);
    const Scene toy = blocky(0.3F, 0.4F);
    const Clip clip = retarget(person, toy, {.literal = true});
    EXPECT_LT(degrees_between(Moment(toy, clip, 0.5F).turn("a1") * x_axis, turn_about(z_axis, -60) * x_axis), 1);
    EXPECT_LT(degrees_between(Moment(toy, clip, 0.5F).turn("e1") * y_axis, turn_about(x_axis, -40) * y_axis), 4);
    const Scene body = biped();
    const Clip back = retarget(holding(blocky(0.5F, 0.3F), "d1", 45, z_axis), body, {.literal = true});
    EXPECT_LT(degrees_between(Moment(body, back, 0.5F).bone("RightArm", "RightHand"), turn_about(z_axis, 45) * -x_axis),
              1);
}

} // namespace
} // namespace sinew::test
