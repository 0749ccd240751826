// What each engine's importer looks for.
#include "random_rigs.h"

#include "finishing/skins.h"
#include "motion/retargeting/builder.h"

namespace sinew::test {
namespace {

/// A nameless man in a T-pose whose skeleton starts at his chest, and who has no neck and no collar bones.
Scene man_hung_from_his_chest() {
    Builder body;
    body.add("a", "Root", {0, 1.4F, 0}, {0, 1.5F, 0}, 0.1F);
    body.add("b", "a", {0, 1.55F, 0}, {0, 1.75F, 0}, 0.09F);
    body.add("c", "a", {0, 1.25F, 0}, {0, 1, 0}, 0.1F);
    body.add("d", "c", {0, 1, 0}, {0, 0.9F, 0}, 0.1F);
    for (const float x : {1.0F, -1.0F}) {
        body.chain(x > 0 ? "e" : "f", "a",
                   {{0.2F * x, 1.45F, 0}, {0.5F * x, 1.45F, 0}, {0.75F * x, 1.45F, 0}, {0.9F * x, 1.45F, 0}});
        body.chain(x > 0 ? "g" : "h", "d",
                   {{0.1F * x, 0.9F, 0}, {0.1F * x, 0.5F, 0.01F}, {0.1F * x, 0.08F, 0}, {0.1F * x, 0.02F, 0.18F}});
    }
    return body.finish(true);
}

TEST(Godot, GetsShouldersANeckAndLegsOnTheHipsOfAnUprightMan) {
    const Scene after = made_for(Engine::godot, man_hung_from_his_chest());
    for (const auto& [bone, parent] : {std::pair{"LeftUpperArm", "LeftShoulder"},
                                       {"RightUpperArm", "RightShoulder"},
                                       {"Head", "Neck"},
                                       {"LeftUpperLeg", "Hips"},
                                       {"Spine", "Hips"},
                                       {"Hips", "Root"}}) {
        EXPECT_EQ(parent_name(after, bone), parent) << bone;
    }
    const Moment rest(after, {}, 0);
    EXPECT_TRUE(close(rest.at("Hips"), {0, 1, 0}, 0.02F));
    EXPECT_TRUE(close(rest.at("Head"), {0, 1.55F, 0}, 0.02F));
    EXPECT_TRUE(close(rest.at("LeftHand"), {0.75F, 1.45F, 0}, 0.02F));
}

TEST(Godot, GetsARootOfThatNameOnAnyBody) {
    Scene dog = quadruped(0.5F, 0.6F);
    dog.nodes[0].name = "Main";
    dog.nodes.back().name = "root";
    const Scene after = made_for(Engine::godot, dog);
    EXPECT_EQ(parent_name(after, "Pelvis"), "Root");
    EXPECT_NE(after.nodes.at(find_node(after, "root_2")).mesh, none);
    EXPECT_EQ(parent_name(finished(dog, {.root = true}), "Pelvis"), "Main");
}

TEST(Godot, FindsNoSecondMarkOnALoop) {
    Scene scene = biped();
    for (const char* name : {"Walk_Loop", "run-CYCLE.001", "Walk", "loopy"}) {
        add_stride(scene, name, 1);
    }
    const Scene after = finished(scene, {.mark_loops = true});
    for (std::size_t clip = 0; clip < 3; ++clip) { // Godot would call the first and the third "Walk".
        EXPECT_EQ(after.clips[clip].name, scene.clips[clip].name);
    }
    EXPECT_EQ(after.clips[3].name, "loopy-loop");
}

TEST(Unity, GetsWeightOnEachRequiredBoneAndNoneAboveTheHips) {
    Scene before = blocky(0.6F, 0.8F);
    before.meshes[0].primitives[0].influences[0] = {{1, 0, 0, 0}, {0.9F, 0.1F, 0, 0}};
    const Scene after = made_for(Engine::unity, before);
    const std::vector<bool> weighted = finishing::nodes_with_surface(after);
    for (const char* bone : {"Hips", "Spine", "Head", "LeftLowerArm", "RightHand", "LeftLowerLeg", "RightFoot"}) {
        EXPECT_TRUE(weighted.at(find_node(after, bone))) << bone;
    }
    const Index root = find_node(after, "Root");
    EXPECT_EQ(parent_name(after, "Hips"), "Root");
    EXPECT_FALSE(weighted.at(root));
    EXPECT_EQ(std::ranges::count(after.nodes, root, &Node::parent), 1);
}

TEST(Vrm, GetsItsThumbsFingersAndFeetAndEvenScales) {
    Scene before = biped({.arm_droop = 30});
    for (const auto& [joint, degrees] :
         {std::pair{"LeftHandThumb1", 30.0F}, {"LeftHandIndex1", 12.0F}, {"LeftFoot", 20.0F}, {"RightFoot", -20.0F}}) {
        Pose pose;
        sample(before, holding(before, joint, degrees, y_axis).clips[0], 0, pose);
        before.nodes[find_node(before, joint)].local = pose.locals[find_node(before, joint)];
    }
    before.nodes[find_node(before, "Head")].local.scale = {1.2F, -1, 0.9F};
    const Scene after = made_for(Engine::vrm, before);
    const Moment rest(after, {}, 0);
    EXPECT_LT(degrees_between(rest.bone("LeftHandThumb1", "LeftHandThumb3"), x_axis + z_axis), 0.3F);
    EXPECT_LT(degrees_between(rest.bone("LeftHandIndex1", "LeftHandIndex3"), x_axis), 0.3F);
    EXPECT_NEAR(rest.bone("RightFoot", "RightToeBase").x, 0, 1e-3F);
    for (const Node& node : after.nodes) {
        EXPECT_TRUE(node.local.scale.x > 0 && node.local.scale == glm::vec3(node.local.scale.x)) << node.name;
    }
    EXPECT_NEAR(bounds(after, default_pose(after)).size().y, bounds(before, default_pose(before)).size().y, 2e-3F);
}

TEST(AnyEngine, TakesNoFishForAPerson) {
    Builder body; // Its rear fins trail in line with its back, as a lying person's legs do.
    body.chain("a", "Root", {{0, 1, 0}, {0, 1, 0.5F}, {0, 1, 1}, {0, 1, 1.5F}}, 0.2F);
    body.chain("b", "a1", {{0, 1, -0.1F}, {0, 1, -0.8F}, {0, 1, -1.5F}, {0, 1, -2.2F}}, 0.1F);
    for (const float x : {1.0F, -1.0F}) {
        body.chain(x > 0 ? "c" : "d", "a1",
                   {{0.2F * x, 1, 0}, {0.25F * x, 1, -0.2F}, {0.3F * x, 1, -0.4F}, {0.3F * x, 1, -0.5F}});
        body.chain(x > 0 ? "e" : "f", "a2",
                   {{0.2F * x, 1, 0.9F}, {0.5F * x, 1, 0.8F}, {0.8F * x, 1, 0.7F}, {0.9F * x, 1, 0.6F}});
    }
    const Scene shark = body.finish(true);
    EXPECT_FALSE(options_for(Engine::godot, shark).humanoid);
    const Scene after = made_for(Engine::godot, shark);
    EXPECT_TRUE(close(Moment(after, {}, 0).bone("b3", "a3"), {0, 0, 2.5F}));
}

TEST(AnyEngine, DoesNotTipABodyWhoseDefaultPoseOnlyLeans) {
    Scene before = biped();
    add_stride(before, "walk", 1);
    Pose pose;
    sample(before, holding(biped(), "Hips", 60, x_axis).clips[0], 0, pose);
    before.nodes[1].local = pose.locals[1];
    EXPECT_TRUE(look_alike(before, finished(before, {.face_front = true})));
}

TEST(AnyEngine, GetsANumberOnlyOnTheNodesThatHadANewName) {
    Scene before = biped();
    constexpr std::size_t many = 20'000; // Comparing each name with each other would take minutes.
    for (std::size_t i = 0; i < many; ++i) {
        before.nodes.push_back({.name = i % 2 == 0 ? "Cube" : "Head"});
    }
    const Scene after = finished(before, {.names = JointNames::godot});
    EXPECT_EQ(std::ranges::count(after.nodes, "Cube", &Node::name), many / 2);
    EXPECT_EQ(after.nodes.back().name, "Head_10001");
}

} // namespace
} // namespace sinew::test
