// What binding keeps of its two scenes, how it fails, and the command.
#include "figures.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/animation.h>
#include <sinew/formats.h>

#include <cstdlib>

namespace sinew::test {
namespace {

/// A tube without its skeleton, under a mirrored and stretched parent and used twice, with its morph targets on.
Scene placed_tubes() {
    Scene scene = bending_tube(2, 2);
    scene.skins.clear();
    scene.clips = {{"Still"}};
    const Transform placed{{0, 0.1F, 0}, glm::angleAxis(0.7F, glm::vec3(0, 1, 0)), {-1, 1.2F, 0.5F}};
    scene.nodes = {
        {.local = placed}, {"j1", 0, {}, 0, none, {0.5F, 1}}, {"twin", none, {{0.1F, 0, 0}}, 0, none, {0, 0}}};
    return scene;
}

void set_threads(const char* count) {
#ifdef _WIN32
    _putenv_s("SINEW_THREADS", count);
#else
    setenv("SINEW_THREADS", count, 1);
#endif
}

TEST(BindScene, MovesNoVertexAndKeepsMorphTargetsAndTextureCoordinates) {
    const Scene before = placed_tubes();
    Scene scene = before;
    bind(scene, leg_skeleton());
    validate(scene);
    scene.clips = before.clips;
    EXPECT_TRUE(same_surface(surface_at(scene, 0), surface_at(before, 0)));
    EXPECT_EQ(scene.meshes.at(1).primitives[0].texcoords, before.meshes[0].primitives[0].texcoords);
    EXPECT_EQ(scene.materials.size(), before.materials.size());
    EXPECT_EQ(find_node(scene, "j1"), 1);
    EXPECT_NE(find_node(scene, "j1_mesh"), none);
}

TEST(BindScene, TakesTheBindPoseAndKeepsTheClipsAsTheyPlayed) {
    Scene skeleton = leg_skeleton();
    skeleton.nodes[1].local.rotation = glm::angleAxis(1.0F, glm::vec3(0, 0, 1));
    skeleton.clips = {{"Rise", {{0, Property::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 0, 1, 0}}}}};
    Scene scene = scene_of({leg()});
    bind(scene, skeleton);
    EXPECT_TRUE(close(translation(local_to_model(scene, default_pose(scene))[2]), {0, 1.95F, 0}));
    Pose ours;
    Pose theirs;
    sample(scene, scene.clips.at(0), 0.5F, ours);
    sample(skeleton, skeleton.clips[0], 0.5F, theirs);
    EXPECT_TRUE(close(translation(local_to_model(scene, ours)[2]), translation(local_to_model(skeleton, theirs)[2])));
}

TEST(BindScene, ASkeletonWithoutInverseBindsIsTakenInItsDefaultPose) {
    Scene skeleton = leg_skeleton();
    skeleton.skins[0].inverse_binds.assign(2, glm::mat4(1));
    EXPECT_EQ(bound({leg()}, skeleton)[0].influences, bound({leg()}, leg_skeleton())[0].influences);
}

TEST(BindScene, WithoutASkinEveryNodeDeformsAndTheLastBoneRunsOn) {
    Scene skeleton = leg_skeleton();
    skeleton.skins.clear();
    skeleton.nodes.pop_back();
    EXPECT_EQ(weight_at(bound({leg()}, skeleton)[0], {0.1F, 1.4F, 0}, 1), 1);
}

TEST(BindScene, BindingAgainKeepsTheDefaultPoseAndProps) {
    Scene scene = scene_of({leg()});
    bind(scene, leg_skeleton(), {BindMethod::distance});
    scene.nodes[1].local.rotation = glm::angleAxis(1.0F, glm::vec3(0, 0, 1));
    scene.meshes.push_back({.primitives = {cuboid({0.1F, -0.8F, 0}, {0.2F, -0.7F, 0.1F})}});
    scene.nodes.push_back({.name = "prop", .parent = 1, .mesh = 1});
    const Bounds before = bounds(scene, default_pose(scene));
    bind(scene);
    validate(scene);
    EXPECT_TRUE(close(bounds(scene, default_pose(scene)).min, before.min));
    EXPECT_TRUE(close(bounds(scene, default_pose(scene)).max, before.max));
    EXPECT_LT(largest_difference(scene.meshes[0].primitives[0], bound({leg()}, leg_skeleton())[0], 1), 1e-3F);
    EXPECT_EQ(weight_of(scene.meshes[1].primitives[0], 0, 1), 1);
}

TEST(BindScene, GivesTheSameWeightsOnAnyNumberOfThreads) {
    std::vector<Bone> chain;
    chain.reserve(40);
    for (Index joint = 0; joint < 40; ++joint) {
        chain.push_back({joint - 1, {0, 0.05F * static_cast<float>(joint), 0}});
    }
    const std::vector<Primitive> parts{leg({.steps = 100, .sides = 30}),
                                       sweep({{{0, 0.5F}, 0.12F}, {{0, 1.5F}, 0.12F}}, {.capped = false})};
    set_threads("1");
    const std::vector<Primitive> one = bound(parts, skeleton_of(chain));
    set_threads("5");
    const std::vector<Primitive> five = bound(parts, skeleton_of(chain));
    set_threads("");
    EXPECT_EQ(one[0].influences, five[0].influences);
    EXPECT_EQ(one[1].influences, five[1].influences);
}

TEST(BindScene, SaysWhereTheSkeletonIsFarAwayOrAtAnotherScale) {
    Scene scene = scene_of({leg()});
    for (const float factor : {0.01F, 100.0F}) {
        Scene scaled = leg_skeleton();
        rescale(scaled, factor);
        EXPECT_TRUE(contains(error_of([&] { bind(scene, scaled); }), "another scale")) << factor;
    }
    const Scene aside = skeleton_of({{none, {3, 0, 0}}, {0, {3, 1, 0}}, {1, {3, 2, 0}, false}});
    EXPECT_TRUE(contains(error_of([&] { bind(scene, aside); }), "far from the mesh"));
    EXPECT_TRUE(contains(error_of([&] { bind(scene); }), "no skeleton"));
    EXPECT_TRUE(contains(error_of([&] { bind(scene, leg_skeleton(), {.influences = 5}); }), "1 to 4"));
    Scene empty;
    EXPECT_TRUE(contains(error_of([&] { bind(empty, leg_skeleton()); }), "no mesh"));
    EXPECT_EQ(scene.nodes.size(), 1);
}

TEST(BindScene, CancellingAtAnyStageLeavesTheSceneAsItWas) {
    for (const float stop : {0.0F, 0.3F, 0.6F, 1.0F}) {
        Scene scene = scene_of({leg()});
        const BindOptions options{.progress = [stop](std::string_view, float done) { return done < stop; }};
        EXPECT_TRUE(contains(error_of([&] { bind(scene, leg_skeleton(), options); }), "cancelled"));
        EXPECT_TRUE(scene.skins.empty());
        EXPECT_TRUE(scene.meshes[0].primitives[0].influences.empty());
    }
}

TEST(BindCommand, BindsReportsAndFitsAGarment) {
    const Scratch scratch;
    save(scene_of({leg(), cuboid({0.1F, 1.5F, 0}, {0.12F, 1.52F, 0.02F})}), scratch / "leg.obj");
    save(leg_skeleton(), scratch / "skeleton.glb");
    const CommandResult result =
        run_sinew({"bind", scratch / "leg.obj", "--skeleton", scratch / "skeleton.glb", "-o", scratch / "leg.glb"});
    ASSERT_EQ(result.status, 0) << result.errors;
    EXPECT_TRUE(contains(result.output, "to 2 joints"));
    EXPECT_TRUE(contains(result.output, "1 piece is bound rigidly: 12 triangles on j1"));

    save(scene_of({sweep({{{0, 0.5F}, 0.11F}, {{0, 1.5F}, 0.11F}}, {.capped = false})}), scratch / "sleeve.obj");
    ASSERT_EQ(
        run_sinew({"bind", scratch / "sleeve.obj", "--from", scratch / "leg.glb", "-o", scratch / "sleeve.glb"}).status,
        0);
    EXPECT_NEAR(weight_at(load(scratch / "sleeve.glb").meshes[0].primitives[0], {0.11F, 1, 0}, 1), 0.5F, 0.01F);

    EXPECT_EQ(run_sinew({"bind", scratch / "leg.obj", "-o", scratch / "none.glb"}).status, 1);
    const CommandResult scaled = run_sinew({"bind", scratch / "leg.obj", "--scale", "100", "--skeleton",
                                            scratch / "skeleton.glb", "-o", scratch / "none.glb"});
    EXPECT_EQ(scaled.status, 1);
    EXPECT_TRUE(contains(scaled.errors, "leg.obj: the skeleton is at another scale"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "none.glb"));
}

} // namespace
} // namespace sinew::test
