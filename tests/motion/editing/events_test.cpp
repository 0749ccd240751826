#include "motion/retargeting/bodies.h"

#include <sinew/directing.h>
#include <sinew/finishing.h>
#include <sinew/motions.h>

namespace sinew::test {
namespace {

/// Two steps of 0.4 m in 1.2 s. The left foot is in the air from 0.1 s to 0.5 s, and the right from 0.7 s to 1.1 s.
Scene stepper() {
    Scene scene = biped({.loose_feet = true});
    Clip& clip = scene.clips.emplace_back(Clip{.name = "steps"});
    const glm::mat3 into_root = glm::inverse(glm::mat3(to_matrix(scene.nodes[find_node(scene, "Root")].local)));
    const auto add = [&](const char* joint, const std::vector<std::pair<float, glm::vec3>>& keys) {
        Track& track = clip.tracks.emplace_back(Track{find_node(scene, joint), Property::translation});
        for (const auto& [time, offset] : keys) {
            const glm::vec3 place = scene.nodes[track.node].local.translation + into_root * offset;
            track.times.push_back(time);
            track.values.insert(track.values.end(), {place.x, place.y, place.z});
        }
    };
    add("Hips", {{0, {0, 0, 0}}, {1.2F, {0, 0, 0.4F}}});
    add("LeftFoot", {{0, {0, 0, 0}}, {0.1F, {0, 0, 0}}, {0.3F, {0, 0.1F, 0.2F}}, {0.5F, {0, 0, 0.4F}}});
    add("RightFoot", {{0, {0, 0, 0}}, {0.7F, {0, 0, 0}}, {0.9F, {0, 0.1F, 0.2F}}, {1.1F, {0, 0, 0.4F}}});
    return scene;
}

void expect_events(const Clip& clip, const std::vector<ClipEvent>& wanted, float tolerance = 0.02F) {
    ASSERT_EQ(clip.events.size(), wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        EXPECT_EQ(clip.events[i].name, wanted[i].name);
        EXPECT_EQ(clip.events[i].part, wanted[i].part);
        EXPECT_NEAR(clip.events[i].time, wanted[i].time, tolerance);
    }
}

TEST(Events, AFootFallsWhenItComesToRest) {
    const Scene scene = stepper();
    expect_events(retarget(scene, scene), {{"footfall", 0.5F, "left leg"}, {"footfall", 1.1F, "right leg"}});
}

TEST(Events, FollowATrimAndASpeed) {
    const Scene scene = stepper();
    expect_events(retarget(scene, scene, {.trim_start = 0.6F, .speed = 2}), {{"footfall", 0.25F, "right leg"}});
}

TEST(Events, AWalkHasOneForEachFootAlsoInPlaceAndOneWhoStandsHasNone) {
    const Scene body = biped();
    const Clip walk = make_motion("walk", body);
    ASSERT_EQ(walk.events.size(), 2U);
    EXPECT_NE(walk.events[0].part, walk.events[1].part);
    EXPECT_NEAR(walk.events[1].time - walk.events[0].time, duration(walk) / 2, 0.04F);
    Clip treadmill = make_motion("walk", body, {.in_place = true});
    expect_events(treadmill, walk.events);
    treadmill.events.clear();
    add_events(body, treadmill);
    expect_events(treadmill, walk.events, 0.04F);
    EXPECT_TRUE(make_motion("wave", body).events.empty());
}

TEST(Events, AMotionsOwnAreKeptAndMirrored) {
    Scene motion = builtin_motion("wave");
    motion.clips[0].events = {{"whistle", 1, "left arm"}};
    expect_events(retarget(motion, biped(), {.mirror = true, .speed = 2}), {{"whistle", 0.5F, "right arm"}});
}

TEST(Events, ABlowLandsWhereTheHandIsFurthestAheadInAClipThatIsNamedAsAnAttack) {
    const Scene body = biped();
    Clip clip = holding(body, "RightArm", 0, y_axis).clips[0];
    Track& arm = clip.tracks[0];
    const std::vector<float> ahead = holding(body, "RightArm", 90, y_axis).clips[0].tracks[0].values;
    const std::vector<float> aside = arm.values;
    arm.times = {0, 0.3F, 0.5F, 1};
    arm.values.clear();
    for (const std::vector<float>* pose : {&aside, &aside, &ahead, &aside}) {
        arm.values.insert(arm.values.end(), pose->begin(), pose->begin() + 4);
    }
    clip.name = "point";
    add_events(body, clip);
    EXPECT_TRUE(clip.events.empty());
    clip.name = "Sword_Attack";
    add_events(body, clip);
    expect_events(clip, {{"blow", 0.5F, "right arm"}}, 0.04F);
}

TEST(Events, SurviveFinishingAndGltf) {
    Scene scene = biped();
    scene.clips = {make_motion("walk", scene)};
    const std::vector<ClipEvent> events = scene.clips[0].events;
    finish(scene, options_for(Engine::unreal, scene));
    expect_events(scene.clips[0], events);
    std::vector<std::uint8_t> bytes;
    save(scene, bytes, "hero.glb");
    Scene again = load(bytes, "hero.glb");
    EXPECT_EQ(again.clips[0].events, scene.clips[0].events);
    again.clips[0].events.clear();
    save(again, bytes, "hero.glb");
    EXPECT_TRUE(load(bytes, "hero.glb").clips[0].events.empty());
}

TEST(Events, LeaveOtherExtrasAlone) {
    const auto through = [](const std::string& extras) {
        const std::string text = R"({"asset":{"version":"2.0"},"nodes":[{}],"animations":[{"extras":)" + extras +
                                 R"(,"channels":[],"samplers":[]}]})";
        std::vector<std::uint8_t> bytes(text.begin(), text.end());
        save(load(bytes, "in.gltf"), bytes, "out.glb");
        return std::string(bytes.begin(), bytes.end());
    };
    for (const std::string extras : {R"({"events":[{"name":"a","time":0.1}],"mine":7})", R"({"events":[{"frame":3}]})",
                                     R"({"layering":"thick"})", "[1]"}) {
        EXPECT_TRUE(contains(through(extras), R"("extras":)" + extras));
    }
}

} // namespace
} // namespace sinew::test
