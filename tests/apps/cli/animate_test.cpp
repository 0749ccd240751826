#include "motion/retargeting/bodies.h"

#include <sinew/formats.h>

#include <algorithm>

namespace sinew::test {
namespace {

std::vector<std::string> clip_names(const std::filesystem::path& file) {
    std::vector<std::string> names;
    for (const Clip& clip : load(file).clips) {
        names.push_back(clip.name);
    }
    return names;
}

class AnimateCommand : public testing::Test {
protected:
    void SetUp() override {
        Scene body = holding(biped(), "Head", 10, x_axis);
        body.clips[0].name = "walk";
        save(body, hero);
        body.clips.assign(3, body.clips[0]);
        body.clips[1].name = "nod";
        body.clips[2].name = "bow";
        save(body, pack);
    }

    const Scratch scratch;
    const std::filesystem::path hero = scratch / "hero.glb";
    const std::filesystem::path pack = scratch / "pack.glb";
    const std::filesystem::path out = scratch / "out.glb";
};

TEST_F(AnimateCommand, AddsClipsAfterTheCharactersOwnAndKeepsItsRig) {
    save(builtin_motion("run"), scratch / "sprint.bvh");
    const CommandResult result = run_sinew({"animate", hero, "walk", scratch / "sprint.bvh", pack, "--clip", "bow",
                                            "--clip", "1", "--save-map", scratch / "map.json", "-o", out});
    ASSERT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(clip_names(out), (std::vector<std::string>{"walk", "walk 2", "sprint", "bow", "nod"}));
    EXPECT_EQ(load(out).nodes.size(), load(hero).nodes.size());
    EXPECT_EQ(load_joint_map(scratch / "map.json").map.front(), (JointMatch{"Hips", "Hips", "Hips"}));
    ASSERT_EQ(
        run_sinew({"animate", hero, "--motion", "idle", "--trim", "1:3", "--map", scratch / "map.json", "-o", out})
            .status,
        0);
    EXPECT_FLOAT_EQ(duration(load(out).clips.back()), 2);
}

TEST_F(AnimateCommand, OneMotionTakesOptionsOfItsOwn) {
    const CommandResult result =
        run_sinew({"animate", hero, "walk+in-place", "walk", "idle+trim=1:3+speed=2", "-o", out});
    ASSERT_EQ(result.status, 0) << result.errors;
    const Scene scene = load(out);
    const auto travel = [&](const Clip& clip) {
        return Moment(scene, clip, 9).at("Hips").z - Moment(scene, clip, 0).at("Hips").z;
    };
    EXPECT_NEAR(travel(scene.clips[1]), 0, 1e-3F);
    EXPECT_GT(travel(scene.clips[2]), 1);
    EXPECT_FLOAT_EQ(duration(scene.clips[3]), 1);
}

TEST_F(AnimateCommand, AMotionIsLimitedLaidOverAnotherOrAdditiveAndHasItsEvents) {
    const CommandResult result = run_sinew({"animate", hero, "wave+part=right-arm", "hit+additive",
                                            "punch+over=run+in-place+event=blow=0.25", "--json", "-o", out});
    ASSERT_EQ(result.status, 0) << result.errors;
    EXPECT_TRUE(contains(result.output, R"({"name":"blow","part":"","time":0.25})"));
    const Scene scene = load(out);
    EXPECT_EQ(scene.clips[1].layering, Layering::partial);
    EXPECT_EQ(scene.clips[2].layering, Layering::additive);
    const Clip& punch = scene.clips[3];
    EXPECT_EQ(std::ranges::count(punch.events, "blow", &ClipEvent::name), 1);
    EXPECT_GE(std::ranges::count(punch.events, "footfall", &ClipEvent::name), 2);
    EXPECT_NEAR(Moment(scene, punch, 9).at("Hips").z, Moment(scene, punch, 0).at("Hips").z, 1e-3F);
    EXPECT_TRUE(contains(run_sinew({"animate", hero, "punch+over=jog", "-o", out}).errors, "no clip \"jog\""));
}

TEST_F(AnimateCommand, FailsWithTheCauseAndWritesNothing) {
    save(quadruped(0.4F, 0.6F), scratch / "dog.glb");
    const auto fails = [&](std::vector<std::filesystem::path> words, int status, std::string_view cause) {
        words.insert(words.begin(), {"animate", "-o", out});
        const CommandResult result = run_sinew(words);
        EXPECT_EQ(result.status, status) << cause;
        EXPECT_TRUE(contains(result.errors, cause));
        EXPECT_FALSE(std::filesystem::exists(out));
    };
    fails({hero}, 2, "then a motion");
    fails({hero, "walk", "--trim", "2:1"}, 2, "after the start");
    fails({hero, "wlak"}, 1, "there are idle, walk, run");
    fails({hero, pack, "--clip", "hop"}, 1, "pack.glb: no clip \"hop\"");
    fails({hero, scratch / "dog.glb"}, 1, "dog.glb: it has no clips");
    fails({scratch / "dog.glb", pack}, 1, "dog.glb: the motion is a biped's");
    fails({hero, "walk+speed=0"}, 2, "0.05");
}

} // namespace
} // namespace sinew::test
