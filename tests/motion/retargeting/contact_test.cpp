#include "bodies.h"

namespace sinew::test {
namespace {

Scene arms_down(float degrees) {
    return holding(holding(biped({.leg = 0.6F}), "LeftArm", -degrees, z_axis), "RightArm", degrees, z_axis);
}

TEST(Clearance, ArmsStayOutOfAFatBellyUnlessLiteral) {
    const Scene motion = arms_down(90);
    const Scene body = biped({.belly = 0.22F, .half_shoulders = 0.2F});
    EXPECT_NEAR(Moment(body, retarget(motion, body, {.literal = true}), 0.5F).at("LeftHand").x, 0.2F, 0.005F);
    const Clip clip = retarget(motion, body);
    for (const std::string side : {"Left", "Right"}) {
        const float wrist = std::abs(Moment(body, clip, 0.5F).at(side + "Hand").x);
        EXPECT_GT(wrist, 0.23F) << side;
        EXPECT_LT(wrist, 0.36F) << side;
    }
}

TEST(Clearance, ABodyThatNeedsNoHelpGetsNone) {
    const Scene motion = arms_down(70);
    const Scene body = biped({.belly = 0.1F});
    EXPECT_LT(worst_limb_degrees(motion, body, retarget(motion, body)), 0.1F);
}

TEST(Clearance, ArmSpaceSpreadsHangingArms) {
    const Scene body = biped();
    const Clip clip = retarget(arms_down(90), body, {.arm_space = glm::radians(20.0F)});
    EXPECT_LT(degrees_between(Moment(body, clip, 0).bone("RightArm", "RightHand"), turn_about(z_axis, -20) * -y_axis),
              0.5F);
}

TEST(Touches, HandsThatMeetMeetOnNarrowShoulders) {
    Scene motion = biped({.leg = 0.8F});
    for (const auto& [side, sign] : {std::pair{std::string("Left"), -1.0F}, {"Right", 1.0F}}) {
        motion = holding(holding(motion, side + "Arm", 80 * sign, y_axis), side + "ForeArm", 60 * sign, y_axis);
    }
    const float wanted = Moment(motion, motion.clips[0], 0).bone("RightHand", "LeftHand").x;
    ASSERT_NEAR(wanted, 0.06F, 0.01F);
    const Scene body = biped({.half_shoulders = 0.1F});
    EXPECT_NEAR(Moment(body, retarget(motion, body), 0.5F).bone("RightHand", "LeftHand").x, wanted, 0.005F);
    EXPECT_LT(Moment(body, retarget(motion, body, {.literal = true}), 0.5F).bone("RightHand", "LeftHand").x, 0);
}

TEST(Touches, AHandOnTheHipReachesAThinnerHip) {
    const Scene motion =
        holding(holding(biped({.leg = 0.8F, .belly = 0.15F}), "LeftArm", -50, z_axis), "LeftForeArm", -75, z_axis);
    const Scene body = biped({.belly = 0.06F});
    const float moved = Moment(body, retarget(motion, body, {.literal = true}), 0.5F).at("LeftHand").x -
                        Moment(body, retarget(motion, body), 0.5F).at("LeftHand").x;
    EXPECT_NEAR(moved, 0.09F, 0.03F);
}

TEST(Floor, ASpeckOrAPropUnderTheFeetIsNotTheFloor) {
    const Scene clean = biped();
    Scene body = clean;
    Primitive& flesh = body.meshes[0].primitives[0];
    const Primitive speck{.indices = {0, 1, 2},
                          .positions = {{0.1F, -0.3F, 0}, {0.102F, -0.3F, 0}, {0.1F, -0.3F, 0.002F}}};
    for (const glm::vec3& position : speck.positions) {
        flesh.indices.push_back(flesh.positions.size());
        flesh.positions.push_back(position);
        flesh.influences.push_back({{static_cast<std::uint16_t>(find_node(body, "LeftFoot")), 0, 0, 0}, {1, 0, 0, 0}});
    }
    body.meshes.push_back({.primitives = {speck}});
    body.nodes.push_back({.name = "Pebble", .local = {.scale = glm::vec3(3)}, .mesh = 1});
    const Scene walk = builtin_motion("walk");
    EXPECT_LT(glm::distance(Moment(body, retarget(walk, body), 0.3F).at("Hips"),
                            Moment(clean, retarget(walk, clean), 0.3F).at("Hips")),
              0.002F);
}

TEST(Floor, AClipInTheAirStaysThere) {
    const Scene body = biped();
    EXPECT_GT(Moment(body, retarget(builtin_motion("jump_loop"), body), 0.2F).lowest(), 0.05F);
}

TEST(Floor, ABodyLiesOnItsTrunkAndNotOnItsHead) {
    const Scene body = biped({.leg = 0.4F, .belly = 0.05F});
    const Clip clip = retarget(builtin_motion("death"), body);
    const Moment moment(body, clip, duration(clip));
    EXPECT_LT(moment.at("Hips").y, 0.1F);
    EXPECT_GT(moment.at("Hips").y, 0.03F);
}

/// Gives a joint a small triangle of skin.
void add_skin(Scene& body, Index joint, const glm::vec3& at) {
    Primitive& flesh = body.meshes[0].primitives[0];
    for (const glm::vec3& corner : {glm::vec3(0), 0.01F * x_axis, 0.01F * y_axis}) {
        flesh.indices.push_back(flesh.positions.size());
        flesh.positions.push_back(at + corner);
        flesh.influences.push_back({{static_cast<std::uint16_t>(joint), 0, 0, 0}, {1, 0, 0, 0}});
    }
}

TEST(Floor, ACollarOnTheFloorDoesNotRaiseTheHead) {
    Scene body = biped({.belly = 0.16F});
    add_skin(body, find_node(body, "Neck"), {0, 1.48F, -0.22F});
    const Clip clip = make_motion("death", body);
    EXPECT_GT(degrees_between(Moment(body, clip, duration(clip)).bone("Neck", "Head"), y_axis), 85);
}

TEST(Floor, AScalpOnAnEndJointStaysAboveIt) {
    Scene body = biped({.belly = 0.14F});
    const Index head = find_node(body, "Head");
    const Index end = std::ssize(body.nodes);
    const glm::mat4 axes = to_matrix(local_to_model(body, default_pose(body))[head]);
    const Transform local{.translation = glm::inverse(axes) * glm::vec4(0, 0.08F, 0, 0)};
    body.nodes.push_back({.name = "head_leaf", .parent = head, .local = local});
    body.skins[0].joints.push_back(end);
    body.skins[0].inverse_binds.push_back(glm::inverse(axes * to_matrix(local)));
    add_skin(body, std::ssize(body.skins[0].joints) - 1, {0, 1.72F, -0.28F});
    const Clip clip = make_motion("death", body);
    EXPECT_GT(Moment(body, clip, duration(clip)).lowest(), -0.025F);
}

} // namespace
} // namespace sinew::test
