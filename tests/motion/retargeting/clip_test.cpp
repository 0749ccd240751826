#include "bodies.h"

#include "scene/keys.h"

#include <sinew/motions.h>

namespace sinew::test {
namespace {

constexpr Build stubby{.leg = 0.35F, .half_hips = 0.18F};

/// A built-in motion as if it were a capture, with `offset` of each key's time added to the path of its hips.
Scene with_path(Scene motion, const std::function<glm::vec3(float)>& offset) {
    motion.skins[0].name = "Capture";
    Track& hips = motion.clips[0].tracks[0];
    for (std::size_t i = 0; i < hips.values.size(); ++i) {
        hips.values[i] += offset(hips.times[i / 3])[static_cast<int>(i % 3)];
    }
    return motion;
}

glm::vec3 travel_of(const Scene& scene, const Clip& clip, const char* joint = "Hips", float from = 0, float to = 99) {
    return Moment(scene, clip, to).at(joint) - Moment(scene, clip, from).at(joint);
}

TEST(Feet, TravelScalesWithTheLegs) {
    const Scene walk = builtin_motion("walk");
    const Scene body = biped(stubby);
    EXPECT_LT(glm::distance(travel_of(body, retarget(walk, body)), travel_of(walk, walk.clips[0]) * 0.35F / 0.85F),
              0.005F);
}

TEST(Feet, APlantedFootStaysPutOnTheCharactersOwnFloor) {
    for (const bool loose : {false, true}) {
        Build build = stubby;
        build.loose_feet = loose;
        Scene body = biped(build);
        body.nodes[0].local.translation = {2, -1, 0};
        const Clip clip = retarget(builtin_motion("walk"), body);
        EXPECT_LT(glm::length(travel_of(body, clip, "LeftFoot", 0.14F, 0.34F)), 0.001F);
        EXPECT_NEAR(Moment(body, clip, 0).at("Hips").x, 2, 0.02F);
        for (int i = 0; i < 22; ++i) {
            const Moment moment(body, clip, 0.05F * static_cast<float>(i));
            EXPECT_NEAR(moment.lowest(), -1, 0.008F) << i;
            EXPECT_NEAR(glm::length(moment.bone("LeftLeg", "LeftFoot")), 0.175F, 0.001F);
        }
    }
}

TEST(Feet, StrayWeightsDoNotLengthenAFoot) {
    Scene body = biped();
    body.nodes.push_back({.name = "Nail", .parent = find_node(body, "LeftToeBase")});
    Skin& skin = body.skins[0];
    skin.inverse_binds.push_back(skin.inverse_binds[body.nodes.back().parent]);
    skin.joints.push_back(std::ssize(body.nodes) - 1);
    Influences& of_hips = body.meshes[0].primitives[0].influences[0];
    of_hips.joints[1] = skin.joints.size() - 1;
    of_hips.weights = {0.99F, 0.01F, 0, 0};
    const Scene walk = builtin_motion("walk");
    const glm::vec3 hips = Moment(body, retarget(walk, body), 0.5F).at("Hips");
    EXPECT_LT(glm::distance(hips, Moment(body, retarget(walk, biped()), 0.5F).at("Hips")), 0.001F);
}

TEST(Feet, AJumpLeavesTheFloor) {
    const Scene jump = with_path(builtin_motion("wave"), [](float time) { // 0.6 s of free fall, rising by 0.44 m.
        return y_axis * std::max(0.0F, 4.9F * (time - 1) * (1.6F - time));
    });
    const Scene body = biped(stubby);
    const Clip clip = retarget(jump, body);
    EXPECT_NEAR(Moment(body, clip, 1.3F).lowest(), 0.441F * 0.35F / 0.85F, 0.01F);
    EXPECT_NEAR(Moment(body, clip, 2).lowest(), 0, 0.003F);
}

TEST(Feet, ASlopingCaptureIsLevelled) {
    const Scene drifting = with_path(builtin_motion("wave"), [](float time) { return y_axis * (0.5F + 0.02F * time); });
    const Scene body = biped();
    const Clip clip = retarget(drifting, body);
    for (const float time : {0.2F, 1.5F, 3.3F}) {
        EXPECT_NEAR(Moment(body, clip, time).lowest(), 0, 0.004F);
    }
}

TEST(Feet, AWalkOnTheSpotKeepsItsGlide) {
    const float speed = 1.34F / 1.1F;
    const Scene treadmill = with_path(builtin_motion("walk"), [speed](float time) { return -z_axis * speed * time; });
    const Scene body = biped(stubby);
    const Clip clip = retarget(treadmill, body);
    EXPECT_LT(glm::distance(travel_of(body, clip, "LeftFoot", 0.14F, 0.34F), -z_axis * 0.2F * speed * 0.35F / 0.85F),
              0.003F);
    EXPECT_NEAR(Moment(body, clip, 0.25F).lowest(), 0, 0.003F);
}

TEST(Feet, HandsThatTouchTheFloorDoNotGoThroughIt) {
    const auto stoop = [](const Scene& body) {
        return holding(holding(holding(body, "Spine1", 150, x_axis), "LeftArm", 80, z_axis), "RightArm", -80, z_axis);
    };
    const Scene motion = stoop(biped({.leg = 0.85F}));
    const Scene body = biped({.leg = 0.72F});
    const Scene copied = stoop(body);
    ASSERT_LT(Moment(copied, copied.clips[0], 0).lowest(), -0.05F);
    EXPECT_NEAR(Moment(body, retarget(motion, body), 0).lowest(), 0, 0.005F);
}

TEST(Clips, InPlaceKeepsTheSwayAndDropsTheTravel) {
    const Scene body = biped();
    const Clip clip = retarget(builtin_motion("walk"), body, {.in_place = true});
    EXPECT_LT(glm::length(travel_of(body, clip)), 1e-4F);
    const glm::vec3 sway = travel_of(body, clip, "Hips", 0.87F, 0.32F);
    EXPECT_NEAR(sway.x, 0.048F, 0.01F); // The hips are keyed 2.4 cm to either side.
    EXPECT_NEAR(sway.z, 0, 0.01F);
}

TEST(Clips, InPlaceTakesLooseFeetAlongThoughTheyStayPlanted) {
    Scene body = biped({.loose_feet = true});
    const Index hips = find_node(body, "Hips");
    Clip& lunge = body.clips.emplace_back();
    for (const Index node : {hips, find_node(body, "LeftFoot"), find_node(body, "RightFoot")}) {
        const glm::mat3 above(to_matrix(local_to_model(body, default_pose(body))[body.nodes[node].parent]));
        const glm::vec3 way(0, 0, body.nodes[node].name == "LeftFoot" ? 0.0F : 1.0F);
        Track& track = lunge.tracks.emplace_back(Track{node, Property::translation});
        add_key(track, 0, body.nodes[node].local.translation);
        add_key(track, 1, body.nodes[node].local.translation + glm::inverse(above) * way);
    }
    const Moment held(body, retarget(body, body, {.in_place = true}), 1);
    const Moment free(body, lunge, 1);
    EXPECT_LT(held.at("Hips").z, free.at("Hips").z - 0.3F);
    EXPECT_LT(glm::distance(held.at("LeftFoot") - held.at("Hips"), free.at("LeftFoot") - free.at("Hips")), 1e-3F);
}

TEST(Clips, TrimAndRateAreKept) {
    const Scene wave = builtin_motion("wave");
    const Scene body = biped();
    const Clip clip = retarget(wave, body, {.trim_start = 0.5F, .trim_end = 1.58F, .fps = 10});
    EXPECT_FLOAT_EQ(duration(clip), 1.1F); // The nearest whole frame.
    EXPECT_EQ(clip.name, "wave");
    ASSERT_EQ(clip.tracks[0].times.size(), 12U);
    EXPECT_FLOAT_EQ(clip.tracks[0].times[3], 0.3F);
    EXPECT_LT(degrees_between(Moment(body, clip, 0.1F).bone("RightForeArm", "RightHand"),
                              Moment(wave, wave.clips[0], 0.6F).bone("RightForeArm", "RightHand")),
              0.5F);
    EXPECT_TRUE(contains(error_of([&] { (void)retarget(wave, body, {.trim_start = 9}); }), "lasts 3.50 s"));
    EXPECT_TRUE(contains(error_of([&] { (void)retarget(wave, body, {.clip = 1}); }), "no clip 1"));
    EXPECT_TRUE(contains(error_of([&] { (void)retarget(wave, body, {.fps = 0}); }), "keys a second"));
}

TEST(Clips, LoopEndsInTheFirstPose) {
    const Scene body = biped();
    const auto gap = [&](bool loop) {
        return glm::length(
            travel_of(body, retarget(builtin_motion("wave"), body, {.loop = loop, .trim_end = 1.5F}), "RightHand"));
    };
    EXPECT_GT(gap(false), 0.5F);
    EXPECT_LT(gap(true), 1e-4F);
}

TEST(Clips, ACalibrationPoseGivesWayToTheNextFrame) {
    const Scene walk = builtin_motion("walk");
    Scene calibrated = walk;
    for (Track& track : std::span(calibrated.clips[0].tracks).subspan(1)) {
        std::ranges::copy(std::array{0.0F, 0.0F, 0.0F, 1.0F}, track.values.begin());
    }
    const Scene body = biped();
    const Clip clip = retarget(calibrated, body);
    EXPECT_FLOAT_EQ(duration(clip), duration(walk.clips[0]));
    EXPECT_LT(degrees_between(Moment(body, clip, 0).bone("LeftArm", "LeftForeArm"),
                              Moment(walk, walk.clips[0], 1.0F / 60).bone("LeftArm", "LeftForeArm")),
              0.5F);
}

TEST(Clips, AShortKeyedClipKeepsItsFirstPose) {
    Scene motion = holding(holding(biped({.leg = 0.6F}), "LeftUpLeg", -80, x_axis), "RightUpLeg", -80, x_axis);
    for (Track& track : motion.clips[0].tracks) {
        const glm::quat rest = motion.nodes[track.node].local.rotation;
        track.values.insert(track.values.begin(), {rest.x, rest.y, rest.z, rest.w});
        track.times = {0, 0.05F, 0.1F};
    }
    const Scene body = biped();
    EXPECT_LT(degrees_between(Moment(body, retarget(motion, body), 0).bone("LeftUpLeg", "LeftLeg"), -y_axis), 10);
}

TEST(Clips, ABadRowIsBridgedWithAWarning) {
    const Scene walk = builtin_motion("walk");
    const Scene body = biped();
    const Clip clean = retarget(walk, body);
    for (const float value : {9999.0F, 0.0F}) {
        Scene spoilt = walk;
        std::fill_n(spoilt.clips[0].tracks[0].values.begin() + 3 * 20, 3, value);
        const Retargeted clip = retarget(spoilt, body);
        const Warnings& warnings = clip.warnings;
        EXPECT_TRUE(contains(warnings, "leaps away and back in 1 frame"));
        for (const float time : {0.0F, 0.33F, 0.66F, 0.9F}) {
            EXPECT_LT(glm::distance(Moment(body, clip, time).at("Head"), Moment(body, clean, time).at("Head")), 0.003F);
        }
    }
}

TEST(Clips, OneThatTurnsAtOnceStartsFacingAhead) {
    Scene motion = holding(biped({.leg = 0.8F, .flesh = false}), "Hips", 170, y_axis);
    const glm::quat& rest = motion.nodes[find_node(motion, "Hips")].local.rotation;
    std::ranges::copy(std::array{rest.x, rest.y, rest.z, rest.w}, motion.clips[0].tracks[0].values.begin());
    const Scene body = biped();
    const Clip clip = retarget(motion, body);
    EXPECT_LT(degrees_between(Moment(body, clip, 0).bone("RightUpLeg", "LeftUpLeg"), x_axis), 1);
    EXPECT_LT(degrees_between(Moment(body, clip, 1).turn("Root"), turn_about(y_axis, 170)), 1);
}

TEST(Clips, TravelGoesToARootOnTheFloorAndSwayStaysOnTheHips) {
    const Scene body = biped();
    const Clip clip = retarget(builtin_motion("walk"), body);
    EXPECT_LT(glm::distance(travel_of(body, clip, "Root"), travel_of(body, clip, "Hips")), 1e-3F);
    EXPECT_NEAR(travel_of(body, clip, "Root", 0.87F, 0.32F).x, 0, 0.005F);
    EXPECT_GT(std::abs(travel_of(body, clip, "Hips", 0.87F, 0.32F).x), 0.02F);
}

TEST(Clips, InPlaceLeavesAClipThatDoesNotTravel) {
    const Scene body = biped();
    const Scene idle = builtin_motion("idle");
    EXPECT_EQ(retarget(idle, body, {.in_place = true}).tracks[0].values, retarget(idle, body).tracks[0].values);
}

TEST(Clips, SittingDownIsNoTravel) {
    const Scene body = biped();
    const auto in_place = [&](const char* name) { return retarget(motion_for(name, body), body, {.in_place = true}); };
    const glm::vec3 seated = Moment(body, in_place("sit"), 9).at("Hips");
    EXPECT_LT(seated.z, -0.3F);
    EXPECT_LT(glm::distance(seated, Moment(body, in_place("sit_idle"), 0).at("Hips")), 0.02F);
}

TEST(Clips, AMirroredClipMovesTheOtherSide) {
    const Scene body = biped();
    const Scene wave = builtin_motion("wave");
    const glm::vec3 right = Moment(body, retarget(wave, body), 1.5F).at("RightHandIndex3");
    const glm::vec3 left = Moment(body, retarget(wave, body, {.mirror = true}), 1.5F).at("LeftHandIndex3");
    EXPECT_LT(glm::distance(left, right * glm::vec3(-1, 1, 1)), 0.005F);
}

TEST(Clips, AnIkGoalFollowsItsFoot) {
    Scene body = biped({.ornaments = true});
    body.nodes[find_node(body, "LeftGoal")].name = "ik_foot_l";
    const Clip clip = retarget(builtin_motion("walk"), body);
    for (const float time : {0.2F, 0.8F}) {
        EXPECT_LT(glm::length(Moment(body, clip, time).bone("ik_foot_l", "LeftFoot")), 0.002F);
    }
}

TEST(Clips, OddClipsGiveAValidResultOrAnError) {
    for (const float length : {0.0F, 1e-30F, 1e-4F, 0.02F}) {
        Scene motion = holding(biped(), "Head", 20, x_axis);
        Track& track = motion.clips[0].tracks[0];
        track.times = {length};
        track.values.resize(4);
        Scene body = biped(stubby);
        body.clips.push_back(retarget(motion, body, {.in_place = true, .loop = true, .fps = 24}));
        EXPECT_NO_THROW(validate(body)) << length;
        track.times = {length, 1e12F};
        track.values = {0, 0, 0, 1, 0, 0, 0, 1};
        EXPECT_TRUE(contains(error_of([&] { (void)retarget(motion, body); }), "too long"));
    }
    Scene still = biped();
    still.clips.resize(1);
    const Warnings warnings = retarget(still, biped()).warnings;
    EXPECT_TRUE(contains(warnings, "moves no joint"));
    const Progress stop = [](std::string_view, float done) { return done < 0.4F; };
    EXPECT_THROW((void)retarget(still, biped(), {.progress = stop}), Error);
}

TEST(BuiltinMotions, LoopWithoutAJoltOnAnyBody) {
    const Scene body = biped(stubby);
    for (const std::string_view name : {"idle", "walk", "run", "wave"}) {
        const Scene motion = builtin_motion(name);
        validate(motion);
        const Clip clip = retarget(motion, body, {.in_place = true});
        const float end = duration(clip);
        for (const char* joint : {"Head", "LeftHand", "RightLeg", "RightFoot"}) {
            EXPECT_LT(glm::length(travel_of(body, clip, joint)), 1e-4F) << name << joint;
            const glm::vec3 before = travel_of(body, clip, joint, end - 1.0F / 60, end);
            EXPECT_LT(glm::distance(before, travel_of(body, clip, joint, 0, 1.0F / 60)), 0.012F) << name << joint;
        }
    }
    EXPECT_TRUE(contains(error_of([] { (void)builtin_motion("wlak"); }), "there are idle, walk, run"));
}

TEST(BuiltinMotions, TheWaveShowsThePalm) {
    const Scene body = biped();
    const Moment moment(body, retarget(builtin_motion("wave"), body), 1.5F);
    EXPECT_LT(degrees_between(moment.turn("RightHand") * -y_axis, z_axis), 20);
    EXPECT_GT(moment.at("RightHandIndex3").y, moment.at("Head").y);
}

TEST(BuiltinMotions, TheWalkAlwaysHasAFootDownAndTheRunFlies) {
    const auto lowest_toe = [](const char* name, float time) {
        const Scene motion = builtin_motion(name);
        const Moment moment(motion, motion.clips[0], time);
        return std::min(moment.at("LeftToeBase").y, moment.at("RightToeBase").y);
    };
    for (int i = 0; i < 22; ++i) {
        EXPECT_NEAR(lowest_toe("walk", 0.05F * static_cast<float>(i)), 0, 0.002F) << i;
    }
    EXPECT_GT(lowest_toe("run", 0.28F), 0.04F);
}

} // namespace
} // namespace sinew::test
