// Two rigs of one shape.
#include "bodies.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace sinew::test {
namespace {

/// The same skin as another rigger would have it: every joint a little elsewhere.
Scene rigged_again(Scene scene) {
    scene.clips.clear();
    const std::vector<Affine> before = local_to_model(scene, default_pose(scene));
    Skin& skin = scene.skins[0];
    for (std::size_t i = 1; i < skin.joints.size(); ++i) {
        Node& node = scene.nodes[skin.joints[i]];
        glm::mat4 place = to_matrix(before[skin.joints[i]]);
        const bool hinge = node.name.ends_with("ForeArm") || node.name.ends_with("tLeg");
        place[3] += glm::vec4(0, 0.005F, hinge ? 0.035F : -0.005F, 0);
        skin.inverse_binds[i] = glm::inverse(place);
        node.local.translation = (skin.inverse_binds.at(node.parent) * place)[3];
    }
    return scene;
}

Scene playing(Scene body, std::string_view motion) {
    body.clips = {retarget(builtin_motion(motion), body)};
    return body;
}

/// `biped` with a clip that holds it away from its place.
Scene displaced(const glm::vec3& offset) {
    Scene scene = biped();
    const glm::vec3 at = scene.nodes[0].local.translation + offset;
    scene.clips = {{.tracks = {{0, Property::translation, Interpolation::linear, {1}, {at.x, at.y, at.z}}}}};
    return scene;
}

std::vector<glm::vec3> skin_at(const Scene& scene, const Clip& clip, float time) {
    Pose pose = default_pose(scene);
    sample(scene, clip, time, pose);
    return posed(scene, pose).meshes[0].primitives[0].positions;
}

/// The mean distance between the two skins at the worst of some moments. The character is `scale` times as large.
float skins_apart(const Scene& motion, const Scene& character, const Clip& clip, float scale = 1) {
    float worst = 0;
    for (const float share : {0.1F, 0.35F, 0.6F, 0.85F}) {
        const std::vector<glm::vec3> theirs = skin_at(motion, motion.clips[0], share * duration(clip));
        const std::vector<glm::vec3> ours = skin_at(character, clip, share * duration(clip));
        float sum = 0;
        for (std::size_t i = 0; i < ours.size(); ++i) {
            sum += glm::distance(theirs[i], ours[i] / scale);
        }
        worst = std::max(worst, sum / static_cast<float>(ours.size()));
    }
    return worst;
}

TEST(Likeness, ANewRigKeepsTheSkinsMotion) {
    const Scene motion = playing(biped(), "wave");
    const Scene body = rigged_again(motion);
    const Retargeted clip = retarget(motion, body);
    const float apart = skins_apart(motion, body, clip);
    EXPECT_LT(apart, 0.01F);
    EXPECT_LT(1.8F * apart, skins_apart(motion, body, retarget(motion, body, {.literal = true})));
    EXPECT_TRUE(clip.warnings.empty());
}

TEST(Likeness, SizeDoesNotMatter) {
    const Scene motion = playing(biped(), "walk");
    Scene body = rigged_again(motion);
    rescale(body, 100);
    EXPECT_LT(skins_apart(motion, body, retarget(motion, body), 100), 0.015F);
}

TEST(Likeness, AMirroredClipIsFollowedToo) {
    const Scene motion = holding(biped(), "LeftArm", 50, z_axis);
    const Scene body = rigged_again(motion);
    const Clip clip = retarget(motion, body, {.mirror = true});
    EXPECT_LT(skins_apart(holding(biped(), "RightArm", -50, z_axis), body, clip), 0.004F);
}

TEST(Likeness, ArmSpaceIsObeyed) {
    const Scene motion = holding(biped(), "LeftArm", -90, z_axis);
    const Scene body = rigged_again(motion);
    const Moment moment(body, retarget(motion, body, {.arm_space = glm::radians(20.0F)}), 0.5F);
    EXPECT_LT(degrees_between(moment.turn("LeftArm"), turn_about(z_axis, -70)), 4);
}

TEST(Likeness, ArmsInAnotherPoseAreNoLikeness) {
    const Scene motion = playing(biped(), "walk");
    const Scene body = biped({.arm_droop = 12});
    EXPECT_LT(worst_limb_degrees(motion, body, retarget(motion, body)), 6);
}

TEST(Likeness, TheBindPoseIsTriedToo) {
    const Scene wave = playing(biped(), "wave");
    Scene motion = wave;
    Pose pose = default_pose(motion);
    sample(motion, holding(holding(biped(), "LeftArm", -40, z_axis), "RightArm", 40, z_axis).clips[0], 0, pose);
    for (std::size_t i = 0; i < motion.nodes.size(); ++i) {
        motion.nodes[i].local = pose.locals[i];
    }
    const Scene body = rigged_again(wave);
    EXPECT_LT(skins_apart(motion, body, retarget(motion, body)), 0.01F);
}

TEST(Likeness, AClipStaysWhereItWasAuthored) {
    const Scene motion = displaced(-2.0F * z_axis);
    const Scene body = rigged_again(motion);
    EXPECT_LT(skins_apart(motion, body, retarget(motion, body)), 0.005F);
}

TEST(Likeness, ASourceThatStandsAskewLeavesTheCharacterFacingAhead) {
    const Scene square = holding(quadruped(0.5F, 0.6F), "Head", 20, x_axis);
    Scene motion = square;
    rotate(motion, turn_about(y_axis, 15));
    const Scene body = rigged_again(square);
    EXPECT_LT(skins_apart(square, body, retarget(motion, body)), 0.01F);
}

TEST(Likeness, AClipUnderTheFloorIsRaised) {
    const Scene motion = displaced(-0.3F * y_axis);
    const Scene body = rigged_again(motion);
    const Moment moment(body, retarget(motion, body), 0.5F);
    EXPECT_NEAR(moment.lowest(), 0, 0.003F);
    EXPECT_LT(degrees_between(moment.turn("LeftLeg"), glm::quat(1, 0, 0, 0)), 1);
}

/// `biped` with a plate beside its left shin, which follows `joint`.
Scene with_plate(const std::string& joint) {
    Scene scene = biped();
    Skin& skin = scene.skins[0];
    scene.nodes.push_back({.name = "Shield", .parent = find_node(scene, "LeftHand")});
    skin.joints.push_back(std::ssize(scene.nodes) - 1);
    skin.inverse_binds.push_back(skin.inverse_binds[scene.nodes.back().parent]);
    const auto slot =
        static_cast<std::uint16_t>(std::ranges::find(skin.joints, find_node(scene, joint)) - skin.joints.begin());
    Primitive& flesh = scene.meshes[0].primitives[0];
    for (const glm::vec3& corner : {glm::vec3(0.2F, 0.1F, -0.3F), {0.2F, 0.1F, 0.3F}, {0.2F, 0.45F, 0}}) {
        flesh.indices.push_back(flesh.positions.size());
        flesh.positions.push_back(corner);
        flesh.influences.push_back({{slot, 0, 0, 0}, {1, 0, 0, 0}});
    }
    return scene;
}

TEST(Likeness, ALimbIsNotDraggedByAPropThatWasBoundToIt) {
    const Scene motion = holding(with_plate("Shield"), "LeftArm", 60, z_axis);
    const Scene body = rigged_again(with_plate("LeftLeg"));
    const Retargeted clip = retarget(motion, body);
    const Moment moment(body, clip, 0.5F);
    EXPECT_LT(degrees_between(moment.turn("LeftLeg"), glm::quat(1, 0, 0, 0)), 3);
    EXPECT_LT(degrees_between(moment.turn("LeftArm"), turn_about(z_axis, 60)), 5);
    EXPECT_TRUE(contains(clip.warnings, "no joints that can follow the motion's \"Shield\""));
}

} // namespace
} // namespace sinew::test
