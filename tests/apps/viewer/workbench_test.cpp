// Correcting a rig in the viewer's five steps, without its window.
#include "session.h"

#include "state/command_line.h"
#include "state/edit_actions.h"
#include "state/fit_actions.h"
#include "state/motion_actions.h"

#include "../../rigging/fitting/figures.h"

#include <sinew/files.h>

namespace sinew::viewer {
namespace {

class Workbench : public ViewerSession {
protected:
    void rig_figure(const test::Figure& figure) {
        save(figure.scene(), scratch / "figure.ply");
        open({scratch / "figure.ply"});
        rig_model(session);
        finish_jobs();
    }

    /// A person with a ball beside the left hand, which is picked.
    void rig_holder() {
        test::Figure figure = test::person();
        const glm::vec3 ball = figure.joints.at("LeftHand") + glm::vec3(0, 0, 0.07F);
        figure.add_capsule(ball, ball + glm::vec3(0, 0.01F, 0), 0.04F, 0.04F);
        rig_figure(figure);
        go_to(session, Step::weights);
        session.tools.pieces = {vertex_seen(from_front(ball))};
    }

    static Ray from_front(const glm::vec3& place) { return {{place.x, place.y, 9}, {0, 0, -1}}; }
    static Ray from_left(const glm::vec3& place) { return {{9, place.y, place.z}, {-1, 0, 0}}; }

    Inside inside(const Ray& ray) { return middle_along(session.stage.await_survey(), ray).value_or(Inside()); }
    std::size_t vertex_seen(const Ray& ray) { return session.stage.await_survey().vertex_of.at(inside(ray).point); }

    [[nodiscard]] const Handle& handle(std::string_view name) const {
        return session.joints.handles().at(session.joints.find(name));
    }

    [[nodiscard]] float weight(std::size_t vertex, std::string_view joint) const {
        const Influences& pulls = scene().meshes.at(0).primitives.at(0).influences.at(vertex);
        float sum = 0;
        for (int i = 0; i < 4; ++i) {
            sum += scene().nodes[scene().skins[0].joints[pulls.joints[i]]].name == joint ? pulls.weights[i] : 0;
        }
        return sum;
    }

    [[nodiscard]] const Scene& scene() const { return session.document.scene(); }
};

TEST_F(Workbench, ARefusedMeshGetsTheBestGuess) {
    rig_figure(test::teapot());
    EXPECT_EQ(session.step, Step::fit);
    EXPECT_FALSE(session.joints.handles().empty());
    EXPECT_TRUE(session.document.current().recipe.corrections.accept);
    EXPECT_TRUE(test::contains(session.document.current().notes, "unsure"));
}

TEST_F(Workbench, AClickPutsAJointInTheMiddleOfTheLimbAndItsTwinOpposite) {
    rig_figure(test::person());
    const glm::vec3 before = handle("LeftForeArm").position;
    EXPECT_FALSE(place_joint(session, session.joints.find("LeftForeArm"), from_front({3, 3, 0})));
    ASSERT_TRUE(place_joint(session, session.joints.find("LeftForeArm"), from_front({0.53F, 1.455F, 0})));
    finish_jobs();
    EXPECT_LT(glm::distance(handle("LeftForeArm").position, {0.53F, 1.44F, 0}), 0.012F);
    EXPECT_LT(glm::distance(handle("RightForeArm").position, {-0.53F, 1.44F, 0}), 0.012F);
    EXPECT_TRUE(handle("RightForeArm").pinned);
    undo(session);
    EXPECT_EQ(handle("LeftForeArm").position, before);
}

TEST_F(Workbench, ADragMirrorsTwinsAndHoldsTheBackboneOnTheMidline) {
    rig_figure(test::person());
    const JointEditor start = session.joints;
    const auto moved = [&](const char* name) {
        return handle(name).position - start.handles()[start.find(name)].position;
    };
    session.joints.move(start.find("Hips"), {1, 1, 0}, false, true);
    EXPECT_LT(glm::distance(moved("Hips"), {0, 1, 0}), 1e-3F);
    EXPECT_EQ(moved("LeftLeg"), glm::vec3(0));
    session.joints.move(start.find("LeftLeg"), {1, 0, 1}, true, true);
    EXPECT_LT(glm::distance(moved("RightFoot"), {-1, 0, 1}), 1e-3F);
    session.joints.move(start.find("LeftHand"), {1, 0, 0}, false, false);
    EXPECT_EQ(moved("RightHand"), glm::vec3(0));
}

TEST_F(Workbench, ALimbInAnotherPoseIsNotMirroredAndNoneCrossesTheBody) {
    rig_figure(test::person({.right_arm = 50}));
    EXPECT_FALSE(session.joints.posed_alike(session.joints.find("LeftForeArm")));
    EXPECT_TRUE(session.joints.posed_alike(session.joints.find("LeftLeg")));
    const Inside root = inside(from_front({-0.09F, 0.8F, 0}));
    const Inside tip = inside(from_front({0.6F, 1.44F, 0}));
    EXPECT_TRUE(test::contains(test::error_of([&] { draw_chain(session, ChainKind::wing, root, tip); }), "cross"));
}

TEST_F(Workbench, AChainIsDeletedDrawnAndChanged) {
    rig_figure(test::dog());
    delete_chain(session, handle("Tail").chain);
    finish_jobs();
    EXPECT_EQ(session.joints.find("Tail"), none);
    draw_chain(session, ChainKind::tail, inside(from_left({0, 0.52F, -0.45F})), inside(from_left({0, 0.455F, -0.7F})));
    finish_jobs();
    EXPECT_LT(glm::distance(handle("Tail").position, {0, 0.52F, -0.45F}), 0.02F) << last_notice();
    EXPECT_LT(glm::distance(handle("Tail_End").position, {0, 0.455F, -0.7F}), 0.02F);
    change_chain(session, handle("Tail").chain, ChainKind::loose);
    finish_jobs();
    EXPECT_EQ(session.joints.find("Tail"), none);
    EXPECT_LT(glm::distance(handle("Loose1_1").position, {0, 0.52F, -0.45F}), 0.02F) << last_notice();
}

TEST_F(Workbench, ChangingOneChainLeavesTheOthersAsTheyWere) {
    rig_figure(test::dog());
    const glm::vec3 hind = handle("LeftHindFoot").position;
    change_chain(session, handle("LeftFrontUpLeg").chain, ChainKind::arm);
    finish_jobs();
    EXPECT_EQ(session.joints.find("RightFrontUpLeg"), none);
    EXPECT_NE(session.joints.find("RightArm1_1"), none);
    EXPECT_LT(glm::distance(handle("LeftHindFoot").position, hind), 0.01F);
}

TEST_F(Workbench, AFixedPieceStaysSoThroughANewFitAndBinding) {
    rig_holder();
    const std::size_t ball = session.tools.pieces[0];
    change_pieces(session, WeightChange::fix, "Head");
    set_height(session, 3); // It waits for its turn.
    bind_model(session);
    finish_jobs();
    EXPECT_NEAR(session.stage.default_bounds().size().y, 3, 0.01F);
    EXPECT_EQ(weight(ball, "Head"), 1);
    for (int step = 0; step < 3; ++step) {
        undo(session);
    }
    EXPECT_EQ(weight(ball, "Head"), 0);
}

TEST_F(Workbench, TheBrushPaintsBothSides) {
    rig_figure(test::person());
    go_to(session, Step::weights);
    const std::size_t right = vertex_seen(from_front({-0.46F, 1.44F, 0}));
    const glm::vec3 place = scene().meshes[0].primitives[0].positions[right] * glm::vec3(-1, 1, 1);
    session.tools.brush = WeightChange::add;
    session.stage.look.overlays.joint = handle("LeftFoot").node;
    paint(session, {&place, 1});
    finish_jobs();
    EXPECT_GT(weight(right, "RightFoot"), 0.5F) << last_notice();
    EXPECT_EQ(weight(right, "LeftFoot"), 0);
}

TEST_F(Workbench, AMotionIsTriedKeptAdjustedRenamedAndDeleted) {
    rig_figure(test::person());
    try_take(session, named_take("walk"));
    finish_jobs();
    EXPECT_EQ(session.stage.scene()->clips.size(), 1U);
    EXPECT_TRUE(scene().clips.empty());
    keep_trial(session);
    const float length = duration(scene().clips.at(0));
    adjust_clip(session, 0, {.speed = 2});
    name_clip(session, 0, "Hurry");
    finish_jobs();
    EXPECT_NEAR(duration(scene().clips.at(0)), length / 2, 0.04F);
    EXPECT_EQ(scene().clips.at(0).name, "Hurry");
    delete_clip(session, 0);
    finish_jobs();
    EXPECT_TRUE(scene().clips.empty());
}

TEST_F(Workbench, AFileOfSeveralClipsIsOfferedToChooseFrom) {
    Scene library = builtin_motion("walk");
    library.clips.push_back(library.clips[0]);
    library.clips[1].name = "other";
    save(library, scratch / "library.glb");
    rig_figure(test::person());
    open({scratch / "library.glb"});
    EXPECT_TRUE(scene().clips.empty());
    add_takes(session, {session.shelf.at(1)});
    finish_jobs();
    EXPECT_EQ(scene().clips.at(0).name, "other");
}

TEST_F(Workbench, TheCommandThatItShowsWritesTheSameFile) {
    rig_holder();
    change_pieces(session, WeightChange::keep_off, "LeftArm");
    finish_jobs();
    place_joint(session, session.joints.find("LeftLeg"), from_front({0.095F, 0.45F, 0}));
    add_takes(session, {named_take("wave")});
    finish_jobs();
    adjust_clip(session, 0, {.mirror = true});
    name_clip(session, 0, "Hello");
    finish_jobs();
    session.settings.finishing = {{"for", "godot"}};
    EXPECT_TRUE(command_line(session).needs_markers);
    save_markers(session, markers_path(session));
    export_scene(session, export_path(session));
    finish_jobs();
    const std::string exported = scratch.read("figure.glb");
    std::filesystem::remove(scratch / "figure.glb");

    const CommandLine command = command_line(session);
    EXPECT_TRUE(command.gaps.empty() && !command.needs_markers);
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(scratch.folder());
    const test::CommandResult result = test::run_sinew({command.words.begin(), command.words.end()});
    std::filesystem::current_path(before);
    ASSERT_EQ(result.status, 0) << to_text(command) << result.errors;
    EXPECT_TRUE(scratch.read("figure.glb") == exported) << to_text(command);
}

TEST_F(Workbench, AnExportedJointMovesAndBindsAgainWithItsClipsKept) {
    rig_figure(test::person());
    add_takes(session, {named_take("wave")});
    finish_jobs();
    export_scene(session, scratch / "out.glb");
    finish_jobs();
    open({scratch / "out.glb"});
    const glm::vec3 wrist = handle("LeftHand").position;
    const glm::vec3 elbow = handle("LeftForeArm").position;
    const std::size_t vertex = vertex_seen(from_front(elbow + glm::vec3(0.02F, 0, 0)));
    const float pull = weight(vertex, "LeftForeArm");
    session.joints.move(session.joints.find("LeftForeArm"), {0.15F, 0, 0}, false, true);
    keep_moved_joints(session);
    finish_jobs();
    EXPECT_EQ(weight(vertex, "LeftForeArm"), pull);
    bind_model(session);
    finish_jobs();
    EXPECT_LT(weight(vertex, "LeftForeArm"), pull / 2);
    EXPECT_NEAR(handle("LeftForeArm").position.x, elbow.x + 0.15F, 1e-3F);
    EXPECT_LT(glm::distance(handle("LeftHand").position, wrist), 1e-3F);
    EXPECT_EQ(scene().clips.size(), 1U);
}

TEST_F(Workbench, UnsavedWorkIsOfferedBackToTheNextRun) {
    rig_holder();
    change_pieces(session, WeightChange::fix, "Head");
    add_takes(session, {named_take("idle")});
    finish_jobs();
    poll_files(session);
    session.recovery.finish();

    Session next({.start_plugins = no_plugins}, {}, {}, scratch / "unsaved");
    open_files(next, {scratch / "figure.ply"});
    finish_jobs(next);
    ASSERT_TRUE(next.remains);
    restore_remains(next);
    finish_jobs(next);
    EXPECT_TRUE(same_recipe(next.document.current().recipe, session.document.current().recipe));
    EXPECT_EQ(next.document.scene().clips.size(), 1U);

    export_scene(session, scratch / "out.glb");
    finish_jobs();
    poll_files(session);
    EXPECT_TRUE(std::filesystem::is_empty(scratch / "unsaved"));
}

} // namespace
} // namespace sinew::viewer
