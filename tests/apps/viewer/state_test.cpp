// The parts of the viewer's state, each on its own.
#include "state/document.h"
#include "state/file_watch.h"
#include "state/flipbook.h"
#include "state/pacing.h"
#include "state/settings.h"
#include "state/stage.h"

#include "support/scratch.h"

#include <sinew/retarget.h>

namespace sinew::viewer {
namespace {

Revision revision_of_bytes(std::size_t bytes) {
    return {.scene = std::make_shared<const Scene>(Scene{.images = {{.bytes = std::vector<std::uint8_t>(bytes)}}}),
            .recipe = {.input = "a.glb"}};
}

/// One node, which the first clip slides from X = 0 to 2 in two seconds, and the second holds at X = 10.
Scene slider() {
    return {.nodes = {{.name = "Slider"}},
            .clips = {{"Slide", {{.node = 0, .times = {0, 2}, .values = {0, 0, 0, 2, 0, 0}}}},
                      {"Hold", {{.node = 0, .times = {0, 1}, .values = {10, 0, 0, 10, 0, 0}}}}}};
}

float slider_x(Playback& playback, const Scene& scene) {
    Pose pose;
    playback.sample_into(scene, pose);
    return pose.locals[0].translation.x;
}

glm::vec2 in_picture(const Orbit& orbit, const glm::vec3& point) {
    const glm::vec4 clip = view_projection({.camera = orbit.camera()}, orbit.aspect()) * glm::vec4(point, 1);
    return glm::vec2(clip) / clip.w;
}

TEST(Document, IsUnsavedOnlyAwayFromTheSavedRevision) {
    Document document;
    document.open(revision_of_bytes(1));
    EXPECT_FALSE(document.unsaved());
    document.commit(revision_of_bytes(2));
    EXPECT_TRUE(document.unsaved());
    document.undo();
    EXPECT_FALSE(document.unsaved());
    document.redo();
    document.mark_saved();
    EXPECT_FALSE(document.unsaved());
    document.undo();
    EXPECT_TRUE(document.unsaved());
}

TEST(Document, ANewEditDropsWhatCouldBeRedone) {
    Document document;
    document.open(revision_of_bytes(1));
    document.commit(revision_of_bytes(2));
    document.undo();
    document.commit(revision_of_bytes(3));
    EXPECT_EQ(document.redoable(), nullptr);
    document.undo();
    EXPECT_EQ(document.scene().images[0].bytes.size(), 1U);
    EXPECT_EQ(document.undoable(), nullptr);
}

TEST(Document, ForgetsTheOldestPastItsMemoryButKeepsOneUndo) {
    Document document(100);
    document.open(revision_of_bytes(500));
    document.commit(revision_of_bytes(600));
    document.commit(revision_of_bytes(700));
    document.undo();
    EXPECT_EQ(document.scene().images[0].bytes.size(), 600U);
    EXPECT_EQ(document.undoable(), nullptr);
    EXPECT_TRUE(document.unsaved());
}

TEST(Playback, LoopsOrStopsAtTheEndAtItsSpeed) {
    const Scene scene = slider();
    Playback playback;
    playback.cut_to(scene, 0);
    playback.speed = 2;
    playback.toggle();
    playback.advance(1.25F);
    EXPECT_FLOAT_EQ(slider_x(playback, scene), 0.5F);
    playback.loop = false;
    playback.advance(5);
    EXPECT_FLOAT_EQ(slider_x(playback, scene), 2);
    EXPECT_FALSE(playback.moving());
    playback.toggle();
    EXPECT_EQ(playback.time(), 0);
}

TEST(Playback, StepsByWholeFramesAndWraps) {
    Playback playback;
    playback.cut_to(slider(), 0);
    playback.seek(0.11F);
    playback.step(1);
    EXPECT_FLOAT_EQ(playback.time(), 4 / 30.0F);
    playback.step(-5);
    EXPECT_FLOAT_EQ(playback.time(), 2);
}

TEST(Playback, CountsTheFramesOnWhichTheClipWasKeyed) {
    const auto keyed = [](float rate, std::vector<float> frames) {
        Scene scene{.nodes = {{}}, .clips = {{"", {{.node = 0, .values = std::vector<float>(3 * frames.size())}}}}};
        for (float& frame : frames) {
            frame /= rate;
        }
        scene.clips[0].tracks[0].times = frames;
        Playback playback;
        playback.cut_to(scene, 0);
        return std::array{playback.frame_rate(), playback.frame_at(0), playback.frame_at(playback.length())};
    };
    using Counts = std::array<float, 3>;
    EXPECT_EQ(keyed(12, {0, 1, 2, 3, 4}), (Counts{12, 0, 4}));
    EXPECT_EQ(keyed(24, {1, 2, 3, 30, 48}), (Counts{24, 1, 48}));
    EXPECT_EQ(keyed(60, {0, 2, 5, 90}), (Counts{60, 0, 90}));
    EXPECT_EQ(keyed(25, {0, 12, 37}), (Counts{25, 0, 37}));
    EXPECT_EQ(keyed(29.97F, {0, 1, 2, 2500})[2], 2500);
}

TEST(Flipbook, AWalkStaysInItsSquareAndItsLimbsSwing) {
    const Scene bare{.nodes = {{.mesh = 0}}, .meshes = {{}}};
    const Flipbook walk = flipbook_on(bare, "walk");
    ASSERT_GT(walk.pages.size(), 12U);
    Bounds sweep;
    Bounds lowest_left;
    for (const std::vector<Stroke>& page : walk.pages) {
        glm::vec2 foot(0, 1);
        for (const Stroke& stroke : page) {
            sweep.add({stroke.to, 0});
            foot = stroke.side == BodySide::left && stroke.to.y < foot.y ? stroke.to : foot;
        }
        lowest_left.add({foot, 0});
    }
    EXPECT_NEAR(sweep.size().y, 1.7F, 0.2F);
    EXPECT_LT(sweep.size().x, 1.2F);
    EXPECT_GT(lowest_left.size().x, 0.3F);
}

TEST(Playback, FadesFromThePoseThatWasShown) {
    const Scene scene = slider();
    Playback playback;
    playback.cut_to(scene, 0);
    playback.seek(1);
    playback.fade_to(scene, 1);
    EXPECT_FLOAT_EQ(slider_x(playback, scene), 1);
    playback.advance(0.15F);
    EXPECT_NEAR(slider_x(playback, scene), 5.5F, 1e-3F);
    playback.advance(0.2F);
    EXPECT_FLOAT_EQ(slider_x(playback, scene), 10);
}

TEST(Orbit, ZoomKeepsThePointUnderThePointerAndPanFollowsIt) {
    Orbit orbit;
    orbit.set_aspect(1.5F);
    orbit.frame({{-1, 0, -1}, {1, 2, 1}});
    const glm::vec3 target = orbit.camera().target;
    const glm::vec3 point = target + orbit.drag_in_scene({0.5F, -0.25F}, target);
    const glm::vec2 place = in_picture(orbit, point);
    orbit.zoom(3, place);
    EXPECT_LT(glm::distance(in_picture(orbit, point), place), 1e-4F);
    orbit.pan({0.1F, 0.2F});
    EXPECT_LT(glm::distance(in_picture(orbit, point), place + glm::vec2(0.1F, 0.2F)), 1e-4F);
}

TEST(Stage, TheTestPoseBendsEveryJointButTheRootAndTheEnds) {
    Stage stage;
    stage.open(std::make_shared<const Scene>(test::builtin_motion("walk")));
    stage.playback.cut_to(*stage.scene(), none);
    stage.posing.test_pose = true;
    stage.update_pose();
    ASSERT_GT(stage.tree().joints.size(), 15U);
    for (const Index joint : stage.tree().joints) {
        const float likeness =
            glm::dot(stage.pose().locals[joint].rotation, stage.scene()->nodes[joint].local.rotation);
        const std::string& name = stage.scene()->nodes[joint].name;
        EXPECT_EQ(std::abs(likeness) < 0.999F, stage.tree().parents[joint] != none && !name.ends_with("_End")) << name;
    }
}

TEST(Stage, TheClipAndThePickedJointCarryOverByName) {
    Scene scene = slider();
    Stage stage;
    stage.open(std::make_shared<const Scene>(scene));
    stage.playback.seek(0.5F);
    stage.look.overlays.joint = 0;
    std::swap(scene.clips[0], scene.clips[1]);
    scene.nodes[0].name = "Other";
    stage.revise(std::make_shared<const Scene>(scene));
    EXPECT_EQ(stage.playback.clip(), 1);
    EXPECT_EQ(stage.playback.time(), 0.5F);
    EXPECT_EQ(stage.look.overlays.joint, none);
}

TEST(Pacing, OnlyASlowDeviceDraftsAndItRefinesAtRest) {
    for (const double seconds : {0.01, 0.2}) {
        Pacing pacing;
        Shot shot;
        const auto frame = [&](double now) {
            const Drawing drawing = pacing.choose({}, shot, now, false, true);
            pacing.drew(drawing, seconds);
            return drawing;
        };
        for (int i = 0; i < 5; ++i) {
            shot.camera.yaw += 0.1F;
            EXPECT_EQ(frame(i), seconds > 0.1 && i >= 3 ? Drawing::draft : Drawing::full);
        }
        EXPECT_EQ(frame(4.1), Drawing::again);
        EXPECT_EQ(frame(5), seconds > 0.1 ? Drawing::full : Drawing::again);
        EXPECT_EQ(frame(6), Drawing::again);
    }
}

TEST(FileWatch, ReportsAChangeOnceItHasSettled) {
    const test::Scratch scratch;
    FileWatch watch(scratch.write("a.obj", "1"));
    EXPECT_FALSE(watch.changed());
    scratch.write("a.obj", "12");
    EXPECT_FALSE(watch.changed());
    scratch.write("a.mtl", "123");
    EXPECT_FALSE(watch.changed());
    EXPECT_TRUE(watch.changed());
    EXPECT_FALSE(watch.changed());
}

TEST(Settings, AFileOfVersionOneOpens) {
    const test::Scratch scratch;
    const auto path = scratch.write("viewer.json", R"({"version": 1, "window_width": 900, "window_height": 700,
        "maximised": true, "interface_scale": 1.5, "sidebar": false, "floor": false, "follow": false, "loop": false,
        "recent_files": ["/a/é.obj"], "disabled_plugins": ["/p.so"]})");
    const Settings expected{900, 700, true, 1.5F, false, false, false, false, {"/a/é.obj"}, {"/p.so"}};
    Warnings warnings;
    EXPECT_EQ(load_settings(path, warnings), expected);
    save_settings(expected, scratch / "new/viewer.json");
    EXPECT_EQ(load_settings(scratch / "new/viewer.json", warnings), expected);
    EXPECT_TRUE(warnings.empty());
}

TEST(Settings, ALaterVersionAndUnknownKeysSurvive) {
    const test::Scratch scratch;
    const auto path = scratch.write("viewer.json", R"({"version": 7, "theme": "light", "loop": "no", "floor": false})");
    Warnings warnings;
    const Settings settings = load_settings(path, warnings);
    EXPECT_EQ(settings, Settings{.floor = false});
    EXPECT_TRUE(test::contains(warnings, "\"loop\" has the wrong type"));
    save_settings(settings, path);
    EXPECT_TRUE(test::contains(scratch.read("viewer.json"), R"("theme": "light")"));
    EXPECT_TRUE(test::contains(scratch.read("viewer.json"), R"("version": 7)"));
}

TEST(Settings, ADamagedFileGivesTheDefaultsAndIsKept) {
    const test::Scratch scratch;
    const auto path = scratch.write("viewer.json", "{\"loop\": fal");
    Warnings warnings;
    EXPECT_EQ(load_settings(path, warnings), Settings{});
    EXPECT_TRUE(test::contains(warnings, "not a JSON object"));
    save_settings({}, path);
    EXPECT_EQ(scratch.read("viewer.json.bak"), "{\"loop\": fal");
}

} // namespace
} // namespace sinew::viewer
