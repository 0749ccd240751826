#include "characters.h"

#include <sinew/clips.h>

namespace sinew::test {
namespace {

std::vector<std::string> clip_names(const Scene& scene) {
    std::vector<std::string> names(scene.clips.size());
    std::ranges::transform(scene.clips, names.begin(), &Clip::name);
    return names;
}

TEST(Clips, AreKeptAndRenamed) {
    Scene scene = biped();
    for (const char* name : {"a", "b", "c"}) {
        add_stride(scene, name, 0);
    }
    EXPECT_TRUE(contains(error_of([&] { keep_clips(scene, std::vector<std::string>{"a", "z"}); }), "\"z\""));
    keep_clips(scene, std::vector<std::string>{"c", "0", "a"});
    rename_clip(scene, "c", "d");
    EXPECT_EQ(clip_names(scene), (std::vector<std::string>{"d", "a"}));
    EXPECT_TRUE(contains(error_of([&] { rename_clip(scene, "d", "a"); }), "another clip's name"));
}

TEST(Clips, AreMarkedWhereTheyLoopAndNotWhereTheyOnlyComeBack) {
    Scene scene = biped();
    for (const char* name : {"take", "kick", "Idle_B", "Walk_Start", "dance"}) {
        add_stride(scene, name, 1);
    }
    for (const std::size_t clip : {1, 2, 4}) { // These start and end at rest.
        for (Track& track : scene.clips[clip].tracks) {
            for (float& time : track.times) {
                time = 0.2F + 0.6F * time;
            }
        }
        scene.clips[clip].tracks.push_back({0, Property::scale, Interpolation::linear, {1}, {1, 1, 1}});
    }
    Track& thigh = scene.clips[3].tracks[2];
    thigh.times.resize(7);
    thigh.values.resize(thigh.times.size() * 4);
    const Scene once = finished(scene, {.mark_loops = true, .loops = {"dance"}});
    EXPECT_EQ(clip_names(finished(once, {.mark_loops = true})),
              (std::vector<std::string>{"take-loop", "kick", "Idle_B-loop", "Walk_Start", "dance-loop"}));
}

TEST(Clips, EndOnAWholeFrameInTheirLastPose) {
    Scene before = biped();
    add_stride(before, "walk", 1);
    for (Track& track : before.clips[0].tracks) {
        std::ranges::for_each(track.times, [](float& time) { time *= 1.01F; });
    }
    const Scene after = finished(before, {.fps = 30});
    for (const Track& track : after.clips[0].tracks) {
        ASSERT_EQ(track.times.size(), 31U);
        EXPECT_FLOAT_EQ(track.times[7], 7.0F / 30);
    }
    EXPECT_TRUE(close(Moment(after, after.clips[0], 1).at("Hips"), {0, 0.93F, 1}));
}

TEST(Clips, KeepTheirFirstKeyAndStartAtItOnWholeFrames) {
    Scene before = exported_biped({.arm_droop = 45});
    add_stride(before, "walk", 1);
    shift_keys(before.clips[0], 1.0F / 24);
    const Scene posed_anew = finished(before, {.rest = RestPose::t, .root = true});
    EXPECT_TRUE(look_alike(before, posed_anew));
    EXPECT_EQ(start_time(posed_anew.clips[0]), 1.0F / 24);
    const Scene after = finished(posed_anew, {.mark_loops = true, .fps = 24});
    EXPECT_EQ(after.clips[0].name, "walk-loop");
    EXPECT_EQ(duration(after.clips[0]), 1);
    EXPECT_NEAR(Moment(after, after.clips[0], 1.0F / 24).at("Root").z, 1.0F / 24, 2e-3F);
}

TEST(Clips, PastTheLimitOfFramesAreRefused) {
    Scene scene = exported_biped();
    add_stride(scene, "ages", 1);
    scene.clips[0].tracks[0].times.back() = 1e9F;
    EXPECT_TRUE(contains(error_of([&] { finish(scene, {.fps = 30}); }), "past the limit"));
    EXPECT_TRUE(contains(error_of([&] { finish(scene, {.root = true}); }), "past the limit"));
}

} // namespace
} // namespace sinew::test
