// What a plugin can do through the host's functions, and what happens when it does it wrongly.
#include "plugins/fixture.h"

#include <sinew/files.h>

#include <thread>

namespace sinew::test {
namespace {

class PluginJob : public PluginTest {
protected:
    PluginHost host{(install("probe"), options())};
    std::vector<Format> formats = host.formats();
    Scene scene = tube();
};

TEST_F(PluginJob, AnActionChangesTheSceneAndReportsBack) {
    host.set_variable("probe.flag", true);
    std::string stage;
    const Warnings warnings = host.run("edit", scene, [&stage](std::string_view name, float done) {
        stage = name;
        return done == 0.5F;
    });
    EXPECT_EQ(scene.nodes[0].name, "edited by 1");
    EXPECT_EQ(warnings, (Warnings{{.text = "probe.edit: flag on"}}));
    EXPECT_EQ(stage, "Editing");
    EXPECT_EQ(host.actions().at(0).label, "Edit it");
    EXPECT_EQ(host.variables().at(1).value, PluginValue(1)) << "the plugin's own change shows";
}

TEST_F(PluginJob, AFailedOrInvalidChangeLeavesTheSceneAlone) {
    for (const auto& [fault, message] : {std::pair{"fail", "probe.edit: on purpose"},
                                         {"silent", "gave no reason"},
                                         {"cycle", "not a valid scene: node 0"},
                                         {"index", "asked for node 99, but there are 4"},
                                         {"size", "size is not set"}}) {
        host.parse_variable("fault", fault);
        EXPECT_TRUE(contains(error_of([&] { host.run("edit", scene); }), message));
        EXPECT_EQ(scene.nodes[0].name, "Root");
    }
}

TEST_F(PluginJob, CancellingWinsEvenIfThePluginCarriesOn) {
    try {
        host.run("edit", scene, [](std::string_view, float) { return false; });
        FAIL() << "was not cancelled";
    } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::cancelled);
    }
    EXPECT_EQ(scene.nodes[0].name, "Root");
}

TEST_F(PluginJob, NothingIsAddedAfterSetup) {
    host.parse_variable("fault", "late");
    host.run("edit", scene);
    EXPECT_EQ(host.actions().size(), 3U);
    EXPECT_TRUE(contains(log, "outside Setup"));
}

TEST_F(PluginJob, EveryKindOfItemSurvivesGetAndSet) {
    scene.images = {{"picture", encode_png({1, 1, {1, 2, 3, 255}})}};
    scene.nodes[3].local = {{1, 2, 3}, glm::normalize(glm::quat(1, 2, 3, 4)), {4, 5, 6}};
    scene.nodes[3].morph_weights = {0.25F};
    scene.materials[1] = {"Paint",
                          {0.1F, 0.2F, 0.3F, 0.4F},
                          0.5F,
                          0.7F,
                          {0.3F, 0.2F, 0.1F},
                          2,
                          0.9F,
                          AlphaMode::mask,
                          0.2F,
                          true,
                          false,
                          {0, 1, Wrap::clamp, Wrap::mirror, true, {1, 2}, 3, {4, 5}},
                          {},
                          {0},
                          {0}};
    Primitive& primitive = scene.meshes[0].primitives[0];
    const std::size_t count = primitive.positions.size();
    primitive.tangents.assign(count, {0, 1, 0, -1});
    primitive.colours.assign(count, {0.1F, 0.2F, 0.3F, 0.4F});
    primitive.texcoords[1].assign(count, {7, 8});
    primitive.morph_targets[0].normals.assign(count, {0.1F, 0, 0});
    primitive.morph_targets[0].tangents.assign(count, {0, 0.1F, 0});
    save(scene, scratch / "before.glb");
    host.run("echo", scene);
    save(scene, scratch / "after.glb");
    EXPECT_TRUE(scratch.read("before.glb") == scratch.read("after.glb"));
}

TEST_F(PluginJob, ReferencesFollowARemovedItem) {
    host.run("drop-material", scene);
    EXPECT_EQ(scene.materials.at(scene.meshes[0].primitives[0].material).name, "Paint");
    host.run("drop-material", scene);
    EXPECT_EQ(scene.meshes[0].primitives[0].material, none);
}

TEST_F(PluginJob, AnImportersSceneGetsNormalsAndOrderedWeights) {
    const std::filesystem::path path = scratch.write("модель.PROBE", "x");
    const Scene loaded = load(path, {.extra_formats = formats});
    EXPECT_EQ(loaded.nodes.at(0).name, to_utf8(path));
    const Primitive& triangle = loaded.meshes.at(0).primitives.at(0);
    EXPECT_EQ(triangle.normals.at(0), glm::vec3(0, 0, 1));
    EXPECT_EQ(triangle.influences.at(2), (Influences{{6, 5, 0, 0}, {0.75F, 0.25F, 0, 0}}));
    EXPECT_TRUE(contains(loaded.warnings, "texture \"missing.png\" not found"));

    host.set_variable("amount", -1.0F);
    EXPECT_TRUE(contains(error_of([&] { static_cast<void>(load(path, {.extra_formats = formats})); }), "negative"));
}

TEST_F(PluginJob, AFailedExportLeavesTheOldFile) {
    save(scene, scratch / "out.prb", {.extra_formats = formats});
    EXPECT_EQ(scratch.read("out.prb"), "Root");
    scene.nodes[0].name = "Other";
    host.parse_variable("fault", "change");
    EXPECT_TRUE(contains(error_of([&] { save(scene, scratch / "out.prb", {.extra_formats = formats}); }), "read-only"));
    EXPECT_EQ(scratch.read("out.prb"), "Root");
}

TEST_F(PluginJob, AHookAdjustsThePose) {
    Pose pose = default_pose(scene);
    host.set_variable("amount", 2.0F);
    EXPECT_FALSE(host.adjust_pose(scene, pose, {.clip_time = 0.5F, .camera = {0, 3, 0}}));
    EXPECT_EQ(pose.locals[0].translation, glm::vec3(0, 6, 0));
    EXPECT_EQ(pose.morph_weights[3].at(0), 0.5F);
    host.set_variable("flag", true);
    EXPECT_TRUE(host.adjust_pose(scene, pose));
}

TEST_F(PluginJob, ABrokenPoseIsIgnoredAndLoggedOnce) {
    Pose pose = default_pose(scene);
    host.parse_variable("fault", "rotation");
    for (int frame = 0; frame < 3; ++frame) {
        host.adjust_pose(scene, pose, {.camera = {0, 3, 0}});
    }
    EXPECT_EQ(pose.locals[0], Transform());
    EXPECT_EQ(log.size(), 1U);
}

TEST_F(PluginJob, AnotherThreadDoesNotWaitForARunningAction) {
    const Scene shown = scene;
    Pose pose = default_pose(shown);
    host.run("edit", scene, [&](std::string_view, float) {
        std::thread([&] {
            host.set_variable("point", glm::vec3(1, 1, 1));
            host.adjust_pose(shown, pose, {.camera = {0, 3, 0}});
        }).join();
        return true;
    });
    EXPECT_EQ(pose.locals[0], Transform());
    EXPECT_EQ(scene.nodes[0].local.translation, glm::vec3(0));
    host.run("edit", scene);
    EXPECT_EQ(scene.nodes[0].local.translation, glm::vec3(1));
}

TEST_F(PluginJob, ThreadsShareAnImporter) {
    const std::filesystem::path path = scratch.write("a.prb", "x");
    std::vector<std::size_t> meshes(4);
    std::vector<std::thread> threads;
    threads.reserve(meshes.size());
    for (std::size_t& count : meshes) {
        threads.emplace_back([&] {
            for (int i = 0; i < 10; ++i) {
                host.set_variable("amount", 2.0F);
                count += load(path, {.extra_formats = formats}).meshes.size();
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    EXPECT_EQ(meshes, std::vector<std::size_t>(4, 10));
}

TEST_F(PluginJob, VariablesKeepToTheirTypeAndRange) {
    for (const auto& [name, text] : {std::pair{"flag", "maybe"},
                                     {"runs", "1.5"},
                                     {"runs", "1001"},
                                     {"amount", "nan"},
                                     {"amount", ""},
                                     {"point", "1,2"},
                                     {"point", "1,2,10"},
                                     {"fault", "sixteen bytes..."}}) {
        EXPECT_TRUE(
            contains(error_of([&, n = name, t = text] { host.parse_variable(n, t); }), std::string(name) + " takes"));
    }
    EXPECT_TRUE(contains(error_of([&] { host.set_variable("amount", true); }), "a number from -1 to 10"));
    EXPECT_TRUE(contains(error_of([&] { host.set_variable("nothing", true); }), "there are probe.flag, "));
}

TEST_F(PluginJob, ANameThatTwoPluginsShareNeedsItsPlugin) {
    install("second");
    PluginHost both(options());
    EXPECT_TRUE(contains(error_of([&] { both.run("edit", scene); }), "could be probe.edit or second.edit"));
    EXPECT_EQ(both.run("second.edit", scene), (Warnings{{.text = "second.edit: flag off"}}));
}

} // namespace
} // namespace sinew::test
