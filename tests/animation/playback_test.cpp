#include "scene/keys.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/animation.h>

namespace sinew::test {
namespace {

glm::quat about_z(float degrees) {
    return glm::angleAxis(glm::radians(degrees), glm::vec3(0, 0, 1));
}

glm::vec3 heading(float degrees) {
    return {std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)), 0};
}

/// Three nodes in a chain along X, one apart.
Scene arm() {
    const Transform along{.translation = {1, 0, 0}};
    return {.nodes = {{"Shoulder"}, {"Elbow", 0, along}, {"Hand", 1, along}}};
}

Transform sampled(const Track& track, float time) {
    Pose pose;
    sample(arm(), {"", {track}}, time, pose);
    return pose.locals[track.node];
}

TEST(Sampling, LinearAndStepKeysClampAtTheEnds) {
    Track track{0, Property::translation, Interpolation::linear, {1, 2, 4}, {0, 0, 0, 2, 0, 0, 2, 8, 0}};
    EXPECT_TRUE(close(sampled(track, 3).translation, {2, 4, 0}));
    EXPECT_TRUE(close(sampled(track, 1.25F).translation, {0.5F, 0, 0}));
    EXPECT_TRUE(close(sampled(track, -5).translation, {0, 0, 0}));
    EXPECT_TRUE(close(sampled(track, 9).translation, {2, 8, 0}));
    track.interpolation = Interpolation::step;
    EXPECT_TRUE(close(sampled(track, 1.99F).translation, {0, 0, 0}));
    EXPECT_TRUE(close(sampled(track, 2).translation, {2, 0, 0}));
}

TEST(Sampling, ASplineReproducesACubic) {
    // x = t^3 from t = 1 to 3, whose slopes there are 3 and 27.
    const Track track{0,
                      Property::translation,
                      Interpolation::cubic,
                      {1, 3},
                      {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}};
    for (const float t : {1.0F, 1.5F, 2.75F, 3.0F}) {
        EXPECT_TRUE(close(sampled(track, t).translation, {t * t * t, 0, 0}));
    }
}

TEST(Sampling, RotationsTakeTheShortWayAtConstantSpeed) {
    Track track{0, Property::rotation, Interpolation::linear, {0, 1}, std::vector<float>(8)};
    write_value(track.values.data(), about_z(10));
    write_value(&track.values[4], -about_z(170));
    EXPECT_TRUE(close(sampled(track, 0.25F).rotation * glm::vec3(1, 0, 0), heading(50)));
}

TEST(Sampling, WhatHasNoKeysReturnsToItsDefault) {
    Pose pose = default_pose(arm());
    pose.locals[2].translation.y = 5;
    sample(arm(), {}, 0, pose);
    EXPECT_EQ(pose.locals[2], arm().nodes[2].local);
}

TEST(Sampling, LoopingWrapsBothWays) {
    EXPECT_FLOAT_EQ(looped(5.5F, 2), 1.5F);
    EXPECT_FLOAT_EQ(looped(-0.5F, 2), 1.5F);
    EXPECT_EQ(looped(3, 0), 0);
}

TEST(Hierarchy, AChildFollowsItsParents) {
    Pose pose = default_pose(arm());
    pose.locals[0] = {{0, 0, 5}, about_z(90), glm::vec3(2.0F)};
    pose.locals[1].rotation = about_z(90);
    EXPECT_TRUE(close(translation(local_to_model(arm(), pose)[2]), {-2, 2, 5}));
    EXPECT_TRUE(contains(error_of([] { (void)local_to_model(arm(), {}); }), "needs a pose"));
}

TEST(BindPose, GivesTheMeshItsStoredShape) {
    Scene scene = bending_tube(3, 4);
    scene.nodes[2].local.rotation = about_z(70);
    scene.nodes[1].local.translation.x = 3;
    const Primitive found = posed(scene, bind_pose(scene)).meshes[0].primitives[0];
    for (std::size_t i = 0; i < found.positions.size(); ++i) {
        ASSERT_TRUE(close(found.positions[i], scene.meshes[0].primitives[0].positions[i]));
    }
}

TEST(BindPose, KeepsATurnThatTheInverseBindsLeaveOut) {
    Scene scene = bending_tube(3, 4);
    scene.nodes[1].parent = 0;
    scene.nodes[0].local = {.rotation = about_z(-90), .scale = glm::vec3(0.5F)};
    scene.nodes[2].local.rotation = about_z(40);
    EXPECT_TRUE(close(translation(local_to_model(scene, bind_pose(scene))[3]), {1, 0, 0}));
}

TEST(Blending, AMaskLimitsACrossFadeToABranch) {
    Pose pose = default_pose(arm());
    Pose target = pose;
    target.locals[0].rotation = target.locals[1].rotation = about_z(80);
    target.locals[2].translation = {5, 0, 0};
    blend(pose, target, 0.25F, branch_mask(arm(), 1));
    EXPECT_EQ(pose.locals[0], Transform{});
    EXPECT_TRUE(close(pose.locals[1].rotation * glm::vec3(1, 0, 0), heading(20)));
    EXPECT_TRUE(close(pose.locals[2].translation, {2, 0, 0}));
}

TEST(Blending, AnAdditiveLayerAddsItsDifference) {
    Pose pose = default_pose(arm());
    Pose reference = pose;
    Pose layer = pose;
    pose.locals[1] = {{1, 0, 0}, about_z(30), glm::vec3(2.0F)};
    reference.locals[1] = {{0, 1, 0}, about_z(10), glm::vec3(2.0F)};
    layer.locals[1] = {{0, 3, 0}, about_z(50), glm::vec3(4.0F)};
    blend_additive(pose, layer, reference, 0.5F);
    EXPECT_TRUE(close(pose.locals[1].translation, {1, 1, 0}));
    EXPECT_TRUE(close(pose.locals[1].rotation * glm::vec3(1, 0, 0), heading(50)));
    EXPECT_TRUE(close(pose.locals[1].scale, glm::vec3(3.0F)));
}

TEST(KeyReduction, KeepsOnlyTheCornersAndTheDuration) {
    Clip clip{"", {{0, Property::translation}, {1, Property::translation}, {2, Property::rotation}}};
    for (int key = 0; key <= 100; ++key) {
        const auto t = static_cast<float>(key);
        add_key(clip.tracks[0], t, glm::vec3(std::min(t, 30.0F) / 32, 0, 0));
        add_key(clip.tracks[1], 2 * t, glm::vec3(1, 0, 0));
        add_key(clip.tracks[2], t, about_z(t));
    }
    reduce_keys(arm(), clip);
    ASSERT_EQ(clip.tracks.size(), 2U);
    EXPECT_EQ(clip.tracks[0].times, (std::vector<float>{0, 30, 100, 200}));
    EXPECT_EQ(clip.tracks[1].times, (std::vector<float>{0, 100}));
}

TEST(KeyReduction, StaysWithinItsTolerance) {
    Track wave{0, Property::translation};
    for (int key = 0; key < 1000; ++key) {
        const float t = static_cast<float>(key) / 100;
        add_key(wave, t, glm::vec3(std::sin(t), std::cos(2 * t), 0));
    }
    Clip clip{"", {wave}};
    reduce_keys(arm(), clip, {.translation = 0.01F});
    EXPECT_LT(clip.tracks[0].times.size(), 100U);
    for (const float t : wave.times) {
        ASSERT_TRUE(close(sampled(clip.tracks[0], t).translation, {std::sin(t), std::cos(2 * t), 0}, 0.0101F));
    }
}

} // namespace
} // namespace sinew::test
