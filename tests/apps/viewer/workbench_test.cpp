// Correcting a rig in the viewer's five steps, without its window.
#include "session.h"

#include "state/dress_actions.h"
#include "state/fit_actions.h"
#include "state/motion_actions.h"

#include "../../rigging/fitting/figures.h"

#include <sinew/files.h>

#include <cstdlib>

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

    /// Opens a file that has a skeleton and the clips "wave" and "walk".
    void open_finished() {
        rig_figure(test::person());
        add_motions(session, {{"wave"}, {"walk"}});
        finish_jobs();
        export_scene(session, scratch / "out.glb");
        finish_jobs();
        open({scratch / "out.glb"});
    }

    /// Exports to made.glb, saves made.json, and returns the export's bytes.
    std::string export_and_save() {
        finish_jobs();
        export_scene(session, scratch / "made.glb");
        finish_jobs();
        save_recipe(session, scratch / "made.json");
        return taken("made.glb");
    }

    [[nodiscard]] std::string made_by_the_command() const {
        const test::CommandResult result = test::run_sinew({"make", scratch / "made.json"});
        EXPECT_EQ(result.status, 0) << result.errors << scratch.read("made.json");
        return taken("made.glb");
    }

    [[nodiscard]] std::string taken(std::string_view name) const {
        std::string bytes = scratch.read(name);
        EXPECT_TRUE(std::filesystem::remove(scratch / name)) << last_notice();
        return bytes;
    }
};

TEST_F(Workbench, ARefusedMeshGetsTheBestGuess) {
    rig_figure(test::teapot());
    EXPECT_EQ(session.step, Step::fit);
    EXPECT_FALSE(session.joints.handles().empty());
    EXPECT_TRUE(session.document.current().edits.corrections.accept);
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
    try_motion(session, {"walk"});
    finish_jobs();
    EXPECT_EQ(session.stage.scene()->clips.size(), 1U);
    EXPECT_TRUE(scene().clips.empty());
    keep_trial(session);
    const float length = duration(scene().clips.at(0));
    adjust_clip(session, 0, "speed", {"2"});
    name_clip(session, 0, "Hurry");
    finish_jobs();
    EXPECT_NEAR(duration(scene().clips.at(0)), length / 2, 0.04F);
    EXPECT_EQ(scene().clips.at(0).name, "Hurry");
    delete_clip(session, 0);
    finish_jobs();
    EXPECT_TRUE(scene().clips.empty());
}

TEST_F(Workbench, AFileOfSeveralClipsIsOfferedToChooseFrom) {
    Scene library = test::builtin_motion("walk");
    library.clips.push_back(library.clips[0]);
    library.clips[1].name = "other";
    save(library, scratch / "library.glb");
    rig_figure(test::person());
    open({scratch / "library.glb"});
    EXPECT_TRUE(scene().clips.empty());
    add_motions(session, {session.shelf.motions.at(1)});
    finish_jobs();
    EXPECT_EQ(scene().clips.at(0).name, "other");

    add_motions(session, {{to_utf8(scratch / "library.glb")}});
    finish_jobs();
    adjust_clip(session, 2, "speed", {"2"});
    finish_jobs();
    ASSERT_EQ(scene().clips.size(), 3U);
    EXPECT_NEAR(duration(scene().clips[2]), duration(scene().clips[1]) / 2, 0.04F) << "only that clip of the two";
}

TEST_F(Workbench, TheViewerTheCommandAndPythonWriteTheSameBytes) {
    rig_holder();
    change_pieces(session, WeightChange::keep_off, "LeftArm");
    finish_jobs();
    place_joint(session, session.joints.find("LeftLeg"), from_front({0.095F, 0.45F, 0}));
    add_motions(session, {{"wave"}});
    finish_jobs();
    adjust_clip(session, 0, "mirror", {"true"});
    name_clip(session, 0, "Hello");
    set_job_option(session, find_option("for", in_rig), {"godot"});
    finish_jobs();
    change_pieces(session, WeightChange::fix, "Head");
    const std::string exported = export_and_save();
    EXPECT_TRUE(test::contains(exported, "Hello"));
    EXPECT_TRUE(made_by_the_command() == exported);

    open({scratch / "made.json"});
    EXPECT_TRUE(handle("LeftLeg").pinned);
    EXPECT_TRUE(export_and_save() == exported);
#ifdef SINEW_PYTHON
    const std::string python = SINEW_PYTHON " -B -c 'import sinew, sys; sinew.make(sys.argv[1])' ";
    ASSERT_EQ(std::system((python + "'" + to_utf8(scratch / "made.json") + "'").c_str()), 0);
    EXPECT_TRUE(taken("made.glb") == exported);
#endif
}

TEST_F(Workbench, EditsOfAFilesOwnJointsWeightsAndClipsAreInItsRecipe) {
    open_finished();
    const float length = duration(scene().clips.at(1));
    const float elbow = handle("LeftForeArm").position.x;
    session.joints.move(session.joints.find("LeftForeArm"), {0.05F, 0, 0}, false, true);
    keep_moved_joints(session);
    adjust_clip(session, 1, "speed", {"2"});
    name_clip(session, 1, "Hurry");
    delete_clip(session, 0);
    finish_jobs();
    const std::size_t head = vertex_seen(from_front(handle("Head").position + glm::vec3(0, 0.1F, 0)));
    session.tools.pieces = {head};
    change_pieces(session, WeightChange::fix, "Hips");
    const std::string exported = export_and_save();
    EXPECT_TRUE(made_by_the_command() == exported);

    open({scratch.write("again.glb", exported)});
    EXPECT_NEAR(handle("LeftForeArm").position.x, elbow + 0.05F, 1e-3F);
    EXPECT_EQ(weight(head, "Hips"), 1);
    ASSERT_EQ(scene().clips.size(), 1U);
    EXPECT_EQ(scene().clips[0].name, "Hurry");
    EXPECT_NEAR(duration(scene().clips[0]), length / 2, 0.04F);
}

TEST_F(Workbench, AMotionThatANewSkeletonCannotDoIsDropped) {
    rig_figure(test::person());
    add_motions(session, {{"wave"}, {"idle"}});
    choose_template(session, "quadruped");
    finish_jobs();
    EXPECT_EQ(session.document.current().recipe.motions, std::vector<RecipeItem>{{"idle"}});
    EXPECT_EQ(scene().clips.size(), 1U);
}

TEST_F(Workbench, PlacingJointsNeitherTurnsTheModelNorReordersItsChains) {
    rig_figure(test::dog());
    const auto listed = [&] {
        std::vector<std::string> names;
        for (const Index chain : session.joints.listed_chains()) {
            names.push_back(session.joints.chains()[chain].name);
        }
        return names;
    };
    const std::vector<std::string> before = listed();
    const glm::quat turn = session.document.current().fitting->placement.rotation;
    place_joint(session, session.joints.find("Head"), from_left({0, 0.455F, -0.7F})); // At the tail's end.
    finish_jobs();
    EXPECT_TRUE(handle("Head").pinned) << last_notice();
    EXPECT_GT(std::abs(glm::dot(session.document.current().fitting->placement.rotation, turn)), 0.9999F);

    undo(session);
    delete_chain(session, handle("Tail").chain);
    finish_jobs();
    draw_chain(session, ChainKind::tail, inside(from_left({0, 0.52F, -0.45F})), inside(from_left({0, 0.455F, -0.7F})));
    finish_jobs();
    EXPECT_EQ(listed(), before);
}

TEST_F(Workbench, APropStaysWhereItIsDraggedAndAGarmentIsTriedOn) {
    test::Figure stick;
    stick.add_capsule({0, -0.1F, 0}, {0, 0.5F, 0}, 0.015F, 0.015F);
    save(stick.scene(), scratch / "stick.ply");
    test::Figure skirt;
    skirt.add_skirt(1.0F, 0.6F, 0.2F, 0.3F);
    save(skirt.scene(), scratch / "skirt.ply");
    rig_figure(test::person());
    add_garment(session, scratch / "skirt.ply");
    add_prop(session, scratch / "stick.ply");
    finish_jobs();
    ASSERT_EQ(scene().meshes.size(), 3U) << last_notice();

    const Index node = session.document.current().props.at(0).node;
    session.stage.posing.shifts[node] = {0.01F, 0.2F, 0};
    session.stage.posing.turns[node] = {0.3F, -0.5F, 1};
    session.stage.update_pose();
    const glm::vec3 tip = transform_point(session.stage.model()[node], {0, 0.5F, 0});
    keep_dragged_prop(session, 0);
    const std::string exported = export_and_save();
    EXPECT_TRUE(made_by_the_command() == exported);
    EXPECT_LT(glm::distance(transform_point(local_to_model(scene(), default_pose(scene()))[node], {0, 0.5F, 0}), tip),
              0.002F);

    take_off(session, {on_garment, 0});
    finish_jobs();
    EXPECT_EQ(scene().meshes.size(), 2U);
}

TEST_F(Workbench, AnExportedJointMovesAndBindsAgainWithItsClipsKept) {
    open_finished();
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
    EXPECT_EQ(scene().clips.size(), 2U);
}

TEST_F(Workbench, UnsavedWorkIsOfferedBackToTheNextRun) {
    rig_holder();
    change_pieces(session, WeightChange::fix, "Head");
    add_motions(session, {{"idle"}});
    finish_jobs();
    poll_files(session);

    Session next({.start_plugins = no_plugins}, {}, {}, scratch / "unsaved");
    open_files(next, {scratch / "figure.ply"});
    finish_jobs(next);
    ASSERT_TRUE(next.remains);
    restore_remains(next);
    finish_jobs(next);
    EXPECT_EQ(next.document.current().edits.corrections, session.document.current().edits.corrections);
    EXPECT_EQ(next.document.scene().clips.size(), 1U);

    export_scene(session, scratch / "out.glb");
    finish_jobs();
    poll_files(session);
    EXPECT_TRUE(std::filesystem::is_empty(scratch / "unsaved"));
}

} // namespace
} // namespace sinew::viewer
