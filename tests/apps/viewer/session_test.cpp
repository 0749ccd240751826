// What the viewer does, without its window.
#include "session.h"

#include "state/fit_actions.h"

#include <sinew/files.h>
#include <sinew/retarget.h>

namespace sinew::viewer {
namespace {

constexpr std::string_view one_triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr std::string_view two_triangles = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n";

/// The built-in skeleton, with a triangle bound to its first joint and no clips.
Scene stick_figure() {
    Scene figure = test::builtin_motion("idle");
    figure.clips.clear();
    Skin skin{.joints = joint_nodes(figure)};
    const std::vector<Affine> model = local_to_model(figure, default_pose(figure));
    for (const Index joint : skin.joints) {
        skin.inverse_binds.push_back(glm::inverse(to_matrix(model[joint])));
    }
    figure.skins = {skin};
    figure.meshes = {{.primitives = {{.indices = {0, 1, 2},
                                      .positions = {{-0.2F, 0, 0}, {0.2F, 0, 0}, {0, 1.7F, 0}},
                                      .influences = std::vector<Influences>(3, {.weights = {1, 0, 0, 0}})}}}};
    figure.nodes.push_back({.name = "Body", .mesh = 0, .skin = 0});
    return figure;
}

TEST_F(ViewerSession, AFailedLoadShowsItsMessageAndKeepsTheModel) {
    open({scratch.write("good.obj", one_triangle)});
    open({scratch.write("bad.obj", "v 0 0 0\nf 1 2 9\n")});
    EXPECT_EQ(file_name(session.document.path()), "good.obj");
    EXPECT_TRUE(test::contains(last_notice(), "bad.obj:2"));
}

TEST_F(ViewerSession, ACancelledJobChangesNothing) {
    open_files(session, {scratch.write("a.obj", one_triangle)});
    session.worker.cancel();
    finish_jobs();
    EXPECT_TRUE(session.document.path().empty());
    EXPECT_EQ(last_notice(), "Cancelled");
}

TEST_F(ViewerSession, AChangedModelIsReadAgainAndKeepsItsEdits) {
    open({scratch.write("a.obj", one_triangle)});
    edit();
    rewrite("a.obj", two_triangles);
    EXPECT_EQ(triangles(), 2U);
    EXPECT_TRUE(session.document.unsaved());
    export_scene(session, scratch / "a.glb");
    finish_jobs();
    const Scene exported = load(scratch / "a.glb");
    EXPECT_NEAR(bounds(exported, default_pose(exported)).size().y, 5, 1e-4F);
}

TEST_F(ViewerSession, AChangedRecipeReloadsButAsksFirstWhereThatLosesEdits) {
    scratch.write("two.obj", two_triangles);
    open({scratch.write("a.obj", one_triangle)});
    save_recipe(session, scratch / "a.json");
    edit();
    const Recipe other{.input = scratch / "two.obj", .task = Task::convert};
    rewrite("a.json", recipes_to_json({&other, 1}, scratch / "a.json"));
    EXPECT_EQ(triangles(), 1U);
    ASSERT_TRUE(session.question);
    session.question.value_or(Question{}).proceed();
    EXPECT_EQ(triangles(), 2U);
}

TEST_F(ViewerSession, SavingOneOfACastKeepsTheOthers) {
    const std::vector<Recipe> cast{
        {.input = scratch.write("a.obj", one_triangle), .output = scratch / "a.glb", .task = Task::convert},
        {.input = scratch.write("b.obj", two_triangles), .output = scratch / "b.glb", .task = Task::convert}};
    save_recipes(cast, scratch / "cast.json");
    open({scratch / "cast.json"});
    open_neighbour(session, 1);
    finish_jobs();
    EXPECT_EQ(triangles(), 2U);
    edit();
    save_recipe(session, recipe_path(session));
    EXPECT_FALSE(session.document.unsaved());
    const std::vector<Recipe> saved = load_recipes(scratch / "cast.json").recipes;
    ASSERT_EQ(saved.size(), 2U);
    EXPECT_TRUE(saved[0].options.empty());
    EXPECT_TRUE(saved[1].options.contains("height"));
    EXPECT_EQ(file_name(saved[1].output), "b.glb");
}

TEST_F(ViewerSession, TheChoicesOfAnEarlierReleaseApplyToTheNextModel) {
    session.settings.finishing = {{"for", "godot"}, {"root", "no"}, {"fps", "24"}, {"unheard-of", "1"}};
    open({scratch.write("a.obj", one_triangle)});
    EXPECT_EQ(session.document.current().recipe.options,
              (OptionValues{{"for", "godot"}, {"fps", "24"}, {"root", "false"}}));
}

TEST_F(ViewerSession, SteppingThroughFilesPassesOverABrokenOne) {
    open({scratch.write("a.obj", one_triangle), scratch.write("b.obj", "f 1 2 3\n"),
          scratch.write("c.obj", two_triangles)});
    for (int press = 0; press < 2; ++press) {
        open_neighbour(session, 1);
        finish_jobs();
    }
    EXPECT_EQ(file_name(session.document.path()), "c.obj");
}

TEST_F(ViewerSession, AnAvatarsSpringBonesSwingUntilTheyRest) {
    open({scratch.write("avatar.gltf", R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
        "nodes":[{"children":[1]},{"translation":[0,0,0.1]}],"extensionsUsed":["VRMC_springBone"],"extensions":
        {"VRMC_springBone":{"springs":[{"joints":[{"node":0,"stiffness":0.8,"gravityPower":0.6},{"node":1}]}]}}})")});
    int frames = 0;
    while (frames < 600 && advance(session, 1.0F / 60)) {
        ++frames;
    }
    EXPECT_GT(frames, 3);
    EXPECT_LT(frames, 600);
    EXPECT_NEAR(translation(session.stage.model()[1]).y, -0.06F, 0.005F);
}

TEST_F(ViewerSession, AMotionPlaysOnTheOpenCharacterAndCanBeUndone) {
    save(stick_figure(), scratch / "figure.glb");
    save(test::builtin_motion("walk"), scratch / "walk.glb");
    open({scratch / "figure.glb", scratch / "walk.glb"});
    ASSERT_EQ(session.document.scene().clips.size(), 1U) << last_notice();
    open({scratch / "walk.glb"});
    EXPECT_EQ(file_name(session.document.path()), "figure.glb");
    EXPECT_EQ(session.document.scene().clips.at(1).name, "walk 2");
    EXPECT_EQ(session.stage.playback.clip(), 1);
    EXPECT_TRUE(advance(session, 0.5F));
    undo(session);
    EXPECT_EQ(session.document.scene().clips.size(), 1U);
    EXPECT_FALSE(advance(session, 0.5F));
}

TEST_F(ViewerSession, AFailedEditLeavesNoStepToUndo) {
    open({scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n")});
    rig_model(session);
    finish_jobs();
    ASSERT_FALSE(session.notices.shown().empty());
    EXPECT_EQ(session.notices.shown().back().level, LogLevel::error);
    EXPECT_EQ(session.document.undoable(), nullptr);
}

TEST_F(ViewerSession, OnlyAnExportThatHoldsTheRigCountsAsSaving) {
    save(stick_figure(), scratch / "figure.glb");
    open({scratch / "figure.glb"});
    edit();
    export_scene(session, scratch / "surface.obj");
    finish_jobs();
    EXPECT_TRUE(session.document.unsaved());
    export_scene(session, scratch / "figure.glb");
    finish_jobs();
    EXPECT_FALSE(session.document.unsaved());
    poll_files(session);
    poll_files(session);
    EXPECT_FALSE(session.worker.busy()) << "its own export is no reason to reload";
    EXPECT_TRUE(session.document.current().recipe.options.empty()) << "the model now has the edit";
}

TEST_F(ViewerSession, NeitherAnExportNorAScreenshotReplacesTheModelsFiles) {
    const Picture red{1, 1, {255, 0, 0, 255}};
    write_file(scratch / "skin.png", encode_png(red));
    const std::string library = "newmtl m\nmap_Kd skin.png\n";
    scratch.write("copy.mtl", library);
    open({scratch.write("a.obj", "mtllib copy.mtl\nusemtl m\n" + std::string(one_triangle))});
    export_scene(session, scratch / "copy.obj");
    finish_jobs();
    EXPECT_EQ(scratch.read("copy.mtl"), library);
    EXPECT_EQ(load(scratch / "copy.obj").images.size(), 1U);
    EXPECT_TRUE(test::contains(test::error_of([&] { save_screenshot(session, scratch / "skin.png", red); }),
                               "the screenshot would replace a file that"));
}

TEST_F(ViewerSession, ADisabledPluginIsNotEvenLoadedInTheNextRun) {
#ifdef _WIN32
    scratch.write("broken.dll", "no library");
#else
    scratch.write("broken.so", "no library");
#endif
    const ViewerOptions options{.start_plugins = [this](PluginHostOptions host) {
        host.folders = {scratch.folder()};
        return std::make_unique<PluginHost>(std::move(host));
    }};
    Session first(options, {}, {});
    EXPECT_EQ(first.plugins->plugins().at(0).state, PluginState::refused);
    set_plugin_enabled(first, 0, false);
    const Session next(options, first.settings, {});
    EXPECT_EQ(next.plugins->plugins().at(0).state, PluginState::disabled);
    EXPECT_TRUE(next.notices.shown().empty());
}

} // namespace
} // namespace sinew::viewer
