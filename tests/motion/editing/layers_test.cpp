#include "motion/retargeting/bodies.h"

#include <sinew/directing.h>
#include <sinew/finishing.h>
#include <sinew/motions.h>

#include <algorithm>

namespace sinew::test {
namespace {

bool has_keys(const Scene& scene, const Clip& clip, std::string_view joint) {
    return std::ranges::count(clip.tracks, find_node(scene, joint), &Track::node) > 0;
}

TEST(Layers, APartKeepsOnlyItsOwnKeysAndEvents) {
    const Scene body = biped();
    const Clip walk = make_motion("walk", body);
    for (const auto& [part, keyed, left_out, events] : {std::tuple("upper-body", "Spine1", "Hips", 0U),
                                                        {"lower-body", "Hips", "LeftArm", 2U},
                                                        {"left-arm,head", "Head", "RightArm", 0U},
                                                        {"RightUpLeg", "RightFoot", "LeftFoot", 1U}}) {
        Clip clip = walk;
        limit_to_part(body, part, clip);
        EXPECT_TRUE(has_keys(body, clip, keyed)) << part;
        EXPECT_FALSE(has_keys(body, clip, left_out)) << part;
        EXPECT_EQ(clip.events.size(), events) << part;
        EXPECT_EQ(duration(clip), duration(walk));
    }
}

TEST(Layers, APartThatIsNotThereIsAnError) {
    const Scene body = biped();
    Clip clip = holding(body, "Head", 10, x_axis).clips[0];
    EXPECT_TRUE(contains(error_of([&] { limit_to_part(body, "torso", clip); }), "one of upper-body, lower-body"));
    EXPECT_TRUE(contains(error_of([&] { limit_to_part(body, "wings", clip); }), "has no \"wings\""));
    EXPECT_TRUE(contains(error_of([&] { limit_to_part(body, "legs", clip); }), "has no keys"));
}

TEST(Layers, AnAdditiveStartsAtRestAndGivesTheClipBackOverItsFirstPose) {
    const Scene body = biped();
    const Clip wave = make_motion("wave", body);
    Clip additive = wave;
    make_additive(body, additive);
    EXPECT_LT(degrees_between(Moment(body, additive, 0).turn("RightHand"), turn_about(x_axis, 0)), 0.1F);
    Pose pose;
    Pose layer;
    sample(body, wave, 0, pose);
    sample(body, additive, 1.5F, layer);
    blend_additive(pose, layer, default_pose(body), 1);
    const glm::vec3 hand = translation(local_to_model(body, pose)[find_node(body, "RightHand")]);
    EXPECT_LT(glm::distance(hand, Moment(body, wave, 1.5F).at("RightHand")), 1e-3F);
}

TEST(Layers, StayLayersThroughANewRestPoseAndGltf) {
    Scene scene = biped({.arm_droop = 50});
    scene.clips = {make_motion("wave", scene), make_motion("wave", scene)};
    limit_to_part(scene, "right-arm", scene.clips[0]);
    make_additive(scene, scene.clips[1]);
    FinishOptions options = options_for(Engine::godot, scene);
    options.names.reset();
    finish(scene, options);
    std::vector<std::uint8_t> bytes;
    save(scene, bytes, "hero.glb");
    scene = load(bytes, "hero.glb");
    EXPECT_EQ(scene.clips[0].layering, Layering::partial);
    EXPECT_FALSE(has_keys(scene, scene.clips[0], "LeftArm"));
    EXPECT_EQ(scene.clips[1].layering, Layering::additive);
    EXPECT_LT(degrees_between(Moment(scene, scene.clips[1], 0).turn("RightHand"), turn_about(x_axis, 0)), 0.1F);
}

TEST(Layers, AGestureOverAWalkKeepsTheLegsAndTheTravelAndEndsInTheWalksPose) {
    const Scene body = biped();
    const Clip walk = make_motion("walk", body);
    Clip gesture = holding(body, "RightArm", -80, z_axis).clips[0];
    gesture.tracks[0].times.back() = 1.6F * duration(walk);
    gesture.events = {{"cheer", 0.5F}};
    const Clip clip = lay_over(body, gesture, walk);
    const float lap = duration(walk);
    ASSERT_FLOAT_EQ(duration(clip), 2 * lap);
    const glm::vec3 stride = Moment(body, walk, lap).at("Hips") - Moment(body, walk, 0).at("Hips");
    EXPECT_LT(
        glm::distance(Moment(body, clip, lap + 0.3F).at("LeftFoot"), Moment(body, walk, 0.3F).at("LeftFoot") + stride),
        2e-3F);
    EXPECT_GT(Moment(body, clip, lap).bone("RightArm", "RightHand").y, 0.45F);
    EXPECT_LT(glm::distance(Moment(body, clip, 2 * lap).at("RightHand"),
                            Moment(body, walk, 0).at("RightHand") + 2.0F * stride),
              2e-3F);
    EXPECT_EQ(std::ranges::count(clip.events, "footfall", &ClipEvent::name), 4);
    EXPECT_EQ(std::ranges::count(clip.events, "cheer", &ClipEvent::name), 1);
}

TEST(Layers, TheChestFacesAsInTheLayerThoughTheHipsAreTheBases) {
    const Scene body = biped();
    const Clip clip =
        lay_over(body, holding(body, "Hips", 40, y_axis).clips[0], holding(body, "Hips", -10, y_axis).clips[0]);
    const Moment moment(body, clip, 0.5F);
    EXPECT_LT(degrees_between(moment.turn("Hips"), turn_about(y_axis, -10)), 0.1F);
    EXPECT_LT(degrees_between(moment.turn("Spine3"), turn_about(y_axis, 40)), 1);
}

} // namespace
} // namespace sinew::test
