#include "bodies.h"

#include "geometry/rotations.h"

namespace sinew::test {
namespace {

TEST(Pose, LimbsPointWhereTheSourcesDoFromAnyRestPose) {
    const Scene wave = builtin_motion("wave");
    for (const Build& build : {Build{}, Build{.arm_droop = 45, .spine_joints = 1},
                               Build{.arm_droop = 85, .twist_joints = true}, Build{.loose_feet = true}}) {
        const Scene body = biped(build);
        EXPECT_LT(worst_limb_degrees(wave, body, retarget(wave, body, {.trim_end = 1.5F})), 2.5F) << build.arm_droop;
    }
}

TEST(Pose, TheSourcesAxesFacingAndUnitsDoNotShow) {
    const Scene walk = builtin_motion("walk");
    const Scene body = biped({.arm_droop = 45});
    const Clip plain = retarget(walk, body);
    for (const glm::quat& turn : {turn_about(x_axis, 90), turn_about(y_axis, 130), turn_about(z_axis, -90)}) {
        Scene other = nameless(walk);
        rotate(other, turn);
        rescale(other, 100);
        const Clip clip = retarget(other, body);
        for (const std::string joint : {"Head", "LeftHandIndex3", "RightToeBase"}) {
            EXPECT_LT(glm::distance(Moment(body, clip, 0.7F).at(joint), Moment(body, plain, 0.7F).at(joint)), 0.005F)
                << joint;
        }
    }
}

TEST(Pose, AScaledAndMirroredCharacterKeepsItsShape) {
    const Scene walk = builtin_motion("walk");
    Scene body = biped();
    body.nodes[0].local.scale = {-0.01F, 0.01F, 0.01F};
    const Clip clip = retarget(walk, body);
    // Its joints named "Right" are now on its left.
    const glm::vec3 forearm = Moment(body, clip, 0.5F).bone("RightForeArm", "RightHand");
    EXPECT_LT(degrees_between(forearm, Moment(walk, walk.clips[0], 0.5F).bone("LeftForeArm", "LeftHand")), 0.5F);
    EXPECT_NEAR(glm::length(forearm), 0.0026F, 1e-6F);
}

TEST(Pose, AZeroPoseThatIsNoPoseDoesNotShow) {
    const Scene walk = builtin_motion("walk");
    Scene heap = walk;
    heap.skins.clear();
    for (const Track& track : heap.clips[0].tracks) {
        heap.nodes[track.node].local.rotation =
            turn_about(glm::normalize(glm::vec3(1, 2, 3)), 70.0F + 31.0F * track.node);
    }
    const Scene body = biped();
    const Clip clip = retarget(heap, body);
    const Clip plain = retarget(walk, body);
    EXPECT_LT(worst_limb_degrees(walk, body, clip), 9);
    for (const std::string joint : {"Hips", "Head", "LeftArm", "LeftHand", "RightFoot"}) {
        EXPECT_LT(degrees_between(Moment(body, clip, 0.8F).turn(joint), Moment(body, plain, 0.8F).turn(joint)), 9)
            << joint;
    }
}

TEST(Pose, HeadHandsAndFeetTurnAsTheSourcesDo) {
    Scene motion = holding(biped(), "Head", 50, y_axis);
    motion = holding(motion, "RightFoot", -25, y_axis);
    motion = holding(motion, "LeftHand", 35, z_axis);
    motion = holding(motion, "RightHandIndex2", 60, z_axis);
    const Scene body = biped({.arm_droop = 50, .spine_joints = 5});
    const Clip clip = retarget(motion, body);
    const Moment moment(body, clip, 0.5F);
    EXPECT_LT(degrees_between(moment.turn("Head"), turn_about(y_axis, 50)), 0.2F);
    EXPECT_LT(degrees_between(moment.turn("RightFoot"), turn_about(y_axis, -25)), 0.2F);
    EXPECT_LT(degrees_between(moment.turn("LeftHand"), turn_about(z_axis, 50 + 35)), 0.2F);
    EXPECT_LT(degrees_between(moment.turn("RightHandIndex2"), turn_about(z_axis, 60 - 50)), 0.2F);
}

TEST(Pose, AWristsTwistIsSharedAlongTheForearm) {
    const Scene motion = holding(biped({.leg = 0.6F}), "LeftHand", -120, x_axis);
    const auto twist = [&](const Scene& body, const std::string& joint) {
        const Clip clip = retarget(motion, body);
        return glm::degrees(twist_angle(Moment(body, clip, 0).turn(joint), x_axis));
    };
    EXPECT_NEAR(twist(biped(), "LeftHand"), -120, 0.2F);
    EXPECT_NEAR(twist(biped(), "LeftForeArm"), -60, 0.2F);
    EXPECT_NEAR(twist(biped(), "LeftArm"), 0, 0.2F);
    EXPECT_NEAR(twist(biped({.twist_joints = true}), "LeftForeArm"), -30, 1);
    EXPECT_NEAR(twist(biped({.twist_joints = true}), "LeftForeArmTwist"), -90, 1);
}

TEST(Pose, AnUpperArmsTwistCarriesOverThoughTheArmIsStraight) {
    const Scene body = biped({.arm_droop = 40});
    const Clip clip = retarget(holding(biped(), "LeftArm", -70, x_axis), body);
    EXPECT_LT(degrees_between(Moment(body, clip, 0).turn("LeftArm"), turn_about(x_axis, -70) * turn_about(z_axis, 40)),
              0.2F);
}

TEST(Pose, ArmsThatHangFromACopyOfTheSpineStayOnTheChest) {
    const Scene motion = holding(holding(biped({.leg = 0.8F}), "Spine1", 30, x_axis), "Spine3", 30, y_axis);
    const Scene plain = biped();
    const Scene body = biped({.rigify = true});
    const Moment wanted(plain, retarget(motion, plain), 0);
    const Moment found(body, retarget(motion, body), 0);
    for (const std::string joint : {"Hips", "Head", "LeftArm", "RightHand", "LeftFoot"}) {
        EXPECT_LT(glm::distance(found.at(joint), wanted.at(joint)), 0.002F) << joint;
    }
}

TEST(Pose, AControlRigMovesItsDeformingSpineAndHead) {
    const Scene motion = holding(holding(biped(), "Spine2", 30, x_axis), "Head", 60, y_axis);
    const Scene body = biped({.rigify = true});
    const Moment moment(body, retarget(motion, body), 0);
    EXPECT_LT(degrees_between(moment.turn("Spine3"), turn_about(x_axis, 30)), 0.5F);
    EXPECT_LT(degrees_between(moment.turn("Head"), turn_about(x_axis, 30) * turn_about(y_axis, 60)), 0.5F);
}

TEST(Pose, ACharacterThatWasSavedInMidStrideIsMeasuredInItsBindPose) {
    const Scene plain = biped();
    Scene body = plain;
    Pose pose = default_pose(body);
    sample(body, retarget(builtin_motion("run"), body), 0, pose);
    for (std::size_t i = 0; i < body.nodes.size(); ++i) {
        body.nodes[i].local = pose.locals[i];
    }
    const Scene walk = builtin_motion("walk");
    const Moment wanted(plain, retarget(walk, plain), 0.4F);
    const Moment found(body, retarget(walk, body), 0.4F);
    for (const std::string joint : {"Head", "RightHandIndex3", "LeftToeBase"}) {
        EXPECT_LT(glm::distance(found.bone("Hips", joint), wanted.bone("Hips", joint)), 0.002F) << joint;
    }
}

TEST(Pose, ABendSpreadsOverALongerSpine) {
    const Scene body = biped({.spine_joints = 4});
    const Clip clip = retarget(holding(biped({.leg = 0.6F, .spine_joints = 1}), "Spine1", 40, x_axis), body);
    const auto lean = [&](const char* joint) {
        return degrees_between(Moment(body, clip, 0).turn(joint) * y_axis, y_axis);
    };
    EXPECT_GT(lean("Spine1"), 10);
    EXPECT_GT(lean("Spine2"), lean("Spine1") + 5);
    EXPECT_NEAR(lean("Spine4"), 40, 0.2F);
}

TEST(Pose, FeetLieFlatThoughTheSourcesZeroPoseSplaysItsLegs) {
    Scene walk = builtin_motion("walk");
    walk.skins.clear();
    walk.nodes[find_node(walk, "LeftUpLeg")].local.rotation = turn_about(z_axis, 20);
    walk.nodes[find_node(walk, "RightUpLeg")].local.rotation = turn_about(z_axis, -20);
    const Scene body = biped();
    const Clip clip = retarget(walk, body);
    EXPECT_LT(degrees_between(Moment(body, clip, 0.25F).turn("LeftFoot") * y_axis, y_axis), 1.5F);
}

TEST(Pose, AQuadrupedLiftsTheSamePawByItsOwnMeasure) {
    const Scene small_dog = holding(holding(quadruped(0.3F, 0.6F), "LeftFront1", -50, x_axis), "Brush1", 30, y_axis);
    const Scene horse = quadruped(0.9F, 1.1F);
    const Clip clip = retarget(small_dog, nameless(horse));
    const Moment moment(horse, clip, 0.5F);
    const glm::vec3 leg = moment.bone("LeftFront1", "LeftFront3");
    EXPECT_LT(glm::distance(leg, turn_about(x_axis, -50) * glm::vec3(0, -0.9F, 0)), 0.02F);
    EXPECT_NEAR(moment.at("RightHind3").y, 0.06F, 0.005F);
    EXPECT_LT(degrees_between(moment.turn("Brush2"), turn_about(y_axis, 30)), 0.2F);
}

} // namespace
} // namespace sinew::test
