#include "finishing/characters.h"
#include "support/scenes.h"

#include <sinew/formats.h>

#include <set>

namespace sinew::test {
namespace {

class FinishCommand : public testing::Test {
protected:
    FinishCommand() {
        Scene scene = exported_biped({.arm_droop = 45});
        add_stride(scene, "walk", 1);
        add_stride(scene, "a/b", 0);
        save(scene, hero);
    }

    const Scratch scratch;
    const std::filesystem::path hero = scratch / "hero.glb";
    const std::filesystem::path out = scratch / "out.glb";
};

TEST_F(FinishCommand, LetsAnyFlagOverrideTheEngine) {
    ASSERT_EQ(run_sinew({"convert", hero, "--for", "godot", "-o", out}).status, 0);
    Scene scene = load(out);
    EXPECT_EQ(parent_name(scene, "Hips"), "Root");
    EXPECT_NE(find_node(scene, "LeftUpperArm"), none);
    EXPECT_EQ(scene.clips[0].name, "walk-loop");
    ASSERT_EQ(run_sinew({"convert", hero, "--no-root", "--for", "godot", "--names", "keep", "--no-mark-loops", "--fps",
                         "10", "-o", out})
                  .status,
              0);
    scene = load(out);
    EXPECT_EQ(parent_name(scene, "Hips"), "Armature");
    EXPECT_NE(find_node(scene, "LeftArm"), none);
    EXPECT_EQ(scene.clips[0].name, "walk");
    EXPECT_EQ(scene.clips[0].tracks[0].times.size(), 11U);
}

TEST_F(FinishCommand, KeepsTheClipsOwnRateForGodotAndDoesNotCompressForIt) {
    ASSERT_EQ(run_sinew({"convert", hero, "--for", "godot", "-o", out}).status, 0);
    EXPECT_EQ(load(out).clips[0].tracks[0].times.size(), 25U);
    const CommandResult result = run_sinew({"convert", hero, "--for", "godot", "--compress", "-o", out});
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(contains(result.errors, "Godot cannot read"));
}

TEST_F(FinishCommand, WritesAFileForEachClipAndLevel) {
    ASSERT_EQ(
        run_sinew({"convert", hero, "--rename-clip", "walk=go", "--split-clips", "--lod", "0.9,0.5", "-o", out}).status,
        0);
    EXPECT_TRUE(load(out).clips.empty());
    EXPECT_EQ(load(scratch / "out@go.glb").clips.at(0).name, "go");
    EXPECT_EQ(load(scratch / "out@a_b.glb").clips.size(), 1U);
    const Scene level = load(scratch / "out_LOD2.glb");
    EXPECT_LT(level.meshes[0].primitives[0].indices.size(), load(hero).meshes[0].primitives[0].indices.size());
    EXPECT_EQ(level.skins.size(), 1U);
}

TEST_F(FinishCommand, WritesClipsWithoutTheSurfaceForAnEngine) {
    ASSERT_EQ(run_sinew({"convert", hero, "--for", "godot", "--split-clips", "-o", out}).status, 0);
    const Scene walk = load(scratch / "out@walk-loop.glb");
    EXPECT_TRUE(walk.meshes.empty());
    EXPECT_EQ(joint_nodes(walk).size(), joint_nodes(load(out)).size());
    EXPECT_NEAR(Moment(walk, walk.clips.at(0), 1).at("Root").z, 1, 0.01F);
    ASSERT_EQ(run_sinew({"convert", hero, "--clips-only", "-o", out}).status, 0);
    EXPECT_TRUE(load(out).meshes.empty());
    EXPECT_EQ(load(out).clips.size(), 2U);
    EXPECT_TRUE(contains(run_sinew({"convert", hero, "--clips-only", "-o", scratch / "a.obj"}).errors, "no mesh"));
}

TEST_F(FinishCommand, ALevelHasAsManyTrianglesAfterOthersAsAlone) {
    const auto corners = [&](const char* shares, const char* file) {
        EXPECT_EQ(run_sinew({"convert", hero, "--lod", shares, "-o", out}).status, 0);
        return static_cast<double>(surface_at(load(scratch / file), 0).indices.size());
    };
    for (const std::string share : {"0.7", "0.05"}) { // The shape holds the second short of its share.
        const double alone = corners(share.c_str(), "out_LOD1.glb");
        EXPECT_NEAR(corners(("0.9," + share).c_str(), "out_LOD2.glb"), alone, 0.03 * alone);
        EXPECT_EQ(corners(("0.01," + share).c_str(), "out_LOD2.glb"), alone);
    }
}

TEST_F(FinishCommand, GivesEachLevelItsOwnNumberOfJoints) {
    const CommandResult result =
        run_sinew({"convert", hero, "--keep-joints", "30", "--lod", "0.9,0.5", "--lod-joints", "20,8", "-o", out});
    EXPECT_TRUE(contains(result.output, "keeps 30 joints, and its clips have the surface within"));
    EXPECT_EQ(joint_nodes(load(scratch / "out_LOD1.glb")).size(), 20U);
    EXPECT_EQ(joint_nodes(load(scratch / "out_LOD2.glb")).size(), 8U);
    EXPECT_TRUE(contains(run_sinew({"convert", hero, "--lod", "0.9,0.5", "--lod-joints", "20", "-o", out}).errors,
                         "one number for each share"));
}

TEST_F(FinishCommand, GivesANewMeshExactlyTheNodesOfAFinishedTemplate) {
    ASSERT_EQ(run_sinew({"convert", hero, "--for", "unreal", "-o", out}).status, 0);
    ASSERT_EQ(run_sinew({"rig", hero, "--template", out, "-o", scratch / "new.glb"}).status, 0);
    const auto names_in = [](const Scene& scene) {
        std::set<std::string> names;
        for (const Node& node : scene.nodes) {
            names.insert(node.mesh == none ? node.name : "");
        }
        return names;
    };
    EXPECT_EQ(names_in(load(scratch / "new.glb")), names_in(load(out)));
}

TEST_F(FinishCommand, WritesNothingWhereAFurtherFileIsTheInput) {
    std::filesystem::rename(hero, scratch / "out@walk.glb");
    const CommandResult result = run_sinew({"convert", scratch / "out@walk.glb", "--split-clips", "-o", out});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(contains(result.errors, "--split-clips"));
    EXPECT_FALSE(std::filesystem::exists(out) || std::filesystem::exists(scratch / "out@a_b.glb"));
}

TEST_F(FinishCommand, FinishesWhatAnimateAdds) {
    ASSERT_EQ(
        run_sinew({"animate", hero, "run", "--keep-clip", "run", "--height", "1", "--for", "unreal", "-o", out}).status,
        0);
    const Scene scene = load(out);
    ASSERT_EQ(scene.clips.size(), 1U);
    EXPECT_NEAR(bounds(scene, default_pose(scene)).size().y, 1, 1e-3F);
    EXPECT_GT(Moment(scene, scene.clips[0], 9).at("root").z, 0.5F);
}

TEST_F(FinishCommand, MakesAnAvatarOfAHumanoidOnly) {
    ASSERT_EQ(run_sinew({"convert", hero, "--vrm-meta", "authors=Ada", "-o", scratch / "a.vrm"}).status, 0);
    const Scene scene = load(scratch / "a.vrm");
    EXPECT_EQ(scene.nodes[find_node(scene, "LeftHand")].role, "leftHand");
    EXPECT_LT(degrees_between(Moment(scene, {}, 0).bone("LeftArm", "LeftHand"), x_axis), 0.1F);
    EXPECT_EQ(run_sinew({"convert", hero, "--rest", "a", "-o", scratch / "b.vrm"}).status, 2);
    save(quadruped(0.5F, 0.6F), hero);
    const CommandResult result = run_sinew({"convert", hero, "-o", scratch / "b.vrm"});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(contains(result.errors, "hero.glb: a VRM avatar needs a humanoid"));
}

} // namespace
} // namespace sinew::test
