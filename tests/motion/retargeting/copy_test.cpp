#include "bodies.h"

#include <algorithm>

namespace sinew::test {
namespace {

/// A body with a prop and a morph target, and a clip that also scales, with cubic keys.
Scene dressed() {
    Scene body = holding(biped(), "LeftHand", 40, x_axis);
    Primitive& flesh = body.meshes[0].primitives[0];
    flesh.morph_targets = {{.positions = std::vector(flesh.positions.size(), y_axis)}};
    body.meshes[0].morph_names = {"Smile"};
    body.nodes.back().morph_weights = {0};
    body.nodes.push_back({.name = "Ball"});
    std::vector<Track>& tracks = body.clips[0].tracks;
    tracks.push_back({find_node(body, "Head"), Property::scale, Interpolation::step, {0, 0.4F}, {1, 1, 1, 2, 2, 2}});
    tracks.push_back(
        {find_node(body, "Body"), Property::morph_weights, Interpolation::cubic, {0, 1}, {0, 0, 2, 0, 1, 0}});
    tracks.push_back(
        {find_node(body, "Ball"), Property::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 0, 3, 0}});
    return body;
}

TEST(Copies, AClipIsCopiedWithItsScaleMorphAndPropKeys) {
    const Scene motion = dressed();
    Scene body = dressed();
    body.nodes.insert(body.nodes.end() - 1, {.name = "Lamp"});
    body.clips.clear();
    const Clip clip = retarget(motion, body);
    ASSERT_EQ(clip.tracks.size(), 4U);
    for (const Track& track : motion.clips[0].tracks) {
        const auto copy = std::ranges::find(clip.tracks, find_node(body, motion.nodes[track.node].name), &Track::node);
        ASSERT_NE(copy, clip.tracks.end());
        EXPECT_EQ(copy->values, track.values);
        EXPECT_EQ(copy->interpolation, track.interpolation);
    }
}

TEST(Copies, ACopyIsTrimmedPacedAndHeldInPlace) {
    Scene motion = biped();
    motion.clips.push_back(retarget(builtin_motion("walk"), motion));
    const Clip clip = retarget(motion, motion, {.in_place = true, .trim_end = 1, .speed = 2});
    EXPECT_FLOAT_EQ(duration(clip), 0.5F);
    EXPECT_NEAR(Moment(motion, clip, 0.5F).at("Hips").z, Moment(motion, clip, 0).at("Hips").z, 1e-3F);
    EXPECT_LT(degrees_between(Moment(motion, clip, 0.2F).turn("LeftLeg"),
                              Moment(motion, motion.clips[0], 0.4F).turn("LeftLeg")),
              0.1F);
    const Clip looped_clip = retarget(motion, motion, {.loop = true, .trim_end = 0.6F});
    EXPECT_LT(
        degrees_between(Moment(motion, looped_clip, 0).turn("LeftLeg"), Moment(motion, looped_clip, 9).turn("LeftLeg")),
        0.1F);
}

TEST(Copies, TheSameNamesOnOtherBonesAreNoCopy) {
    const Scene body = biped({.leg = 0.5F});
    const Retargeted clip = retarget(dressed(), body);
    const Warnings& warnings = clip.warnings;
    EXPECT_GT(clip.tracks.size(), 10U);
    EXPECT_TRUE(contains(warnings, "face keys for"));
}

} // namespace
} // namespace sinew::test
