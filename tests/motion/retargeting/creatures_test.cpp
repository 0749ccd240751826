#include "builder.h"

namespace sinew::test {
namespace {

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
