#include "characters.h"

namespace sinew::test {
namespace {

TEST(Root, TakesTheTravelAndLeavesTheSwayOnTheHips) {
    Scene before = exported_biped();
    add_stride(before, "walk", 1.5F);
    const Scene after = finished(before, {.root = true});
    EXPECT_TRUE(look_alike(before, after));
    EXPECT_EQ(parent_name(after, "Hips"), "Root");
    EXPECT_EQ(after.nodes[find_node(after, "Root")].parent, none);
    EXPECT_EQ(after.nodes[find_node(after, "Root")].local, Transform());
    EXPECT_EQ(std::ranges::count(after.skins[0].joints, find_node(after, "Root")), 1);
    for (const float time : {0.0F, 0.25F, 1.0F}) {
        EXPECT_TRUE(close(Moment(after, after.clips[0], time).at("Root"), {0, 0, 1.5F * time}, 2e-3F));
    }
    EXPECT_TRUE(close(Moment(after, after.clips[0], 0.25F).bone("Root", "Hips"), {0.03F, 0.96F, 0}, 2e-3F));
}

TEST(Root, TakesATurnButNotASway) {
    Scene before = exported_biped();
    add_stride(before, "turn", 0, 90);
    add_stride(before, "glance", 0, 10);
    const Scene after = finished(before, {.root = true});
    EXPECT_TRUE(look_alike(before, after));
    EXPECT_LT(degrees_between(Moment(after, after.clips[0], 1).turn("Root"), turn_about(y_axis, 90)), 0.1F);
    EXPECT_LT(degrees_between(Moment(after, after.clips[1], 1).turn("Root"), glm::quat(1, 0, 0, 0)), 0.01F);
}

TEST(Root, TakesOutAnExportersScaleAndKeepsTheBindPose) {
    const Scene before = exported_biped();
    const Scene after = finished(before, {.root = true});
    EXPECT_EQ(find_node(after, "Armature"), none);
    for (const Node& node : after.nodes) {
        EXPECT_TRUE(close(node.local.scale, glm::vec3(1))) << node.name;
    }
    const std::vector<Affine> bound = local_to_model(after, bind_pose(after));
    EXPECT_TRUE(close(translation(bound[find_node(after, "LeftHand")]), {0.72F, 1.43F, 0}));
}

TEST(Root, IsTheSkeletonsOwnWhereItHasOne) {
    Scene before = biped({.loose_feet = true, .ornaments = true});
    add_stride(before, "walk", 1.5F);
    const Scene once = finished(before, {.root = true});
    const Scene twice = finished(once, {.root = true});
    EXPECT_EQ(twice.nodes.size(), before.nodes.size());
    EXPECT_TRUE(look_alike(before, twice));
    EXPECT_TRUE(close(Moment(twice, twice.clips[0], 1).at("Root"), {0, 0, 1.5F}, 2e-3F));
}

TEST(Root, LiesUnderACharacterThatStandsElsewhere) {
    Scene scene = exported_biped();
    scene.nodes[0].local.translation = {3, -1, 2};
    const Scene after = finished(scene, {.root = true});
    EXPECT_TRUE(close(Moment(after, {}, 0).at("Root"), {3, -1, 2}, 1e-3F));
}

TEST(Placing, SizesTurnsAndCentresTheClipsAndTheBindPoseToo) {
    Scene before = exported_biped();
    before.nodes[0].local.translation = {3, -1, 2};
    add_stride(before, "walk", 1);
    const float height = bounds(before, default_pose(before)).size().y;
    rotate(before, turn_about(y_axis, 90));
    const Scene after = finished(before, {.face_front = true, .height = 2 * height, .centre = true});
    for (const Pose& pose : {default_pose(after), bind_pose(after)}) {
        const Bounds box = bounds(after, pose);
        EXPECT_NEAR(box.min.y, 0, 1e-4F);
        EXPECT_NEAR(box.max.y, 2 * height, 1e-4F);
        EXPECT_NEAR(box.centre().x, 0, 1e-4F);
    }
    EXPECT_TRUE(close(Moment(after, after.clips[0], 1).at("Hips"), {0, 1.86F, 2}, 1e-3F));
}

TEST(Finish, SaysWhyABodyDoesNotSuitAndLeavesItAlone) {
    Scene dog = quadruped(0.5F, 0.6F);
    const std::size_t nodes = dog.nodes.size();
    EXPECT_EQ(error_of([&] { finish(dog, {.rest = RestPose::t}); }),
              "a T-pose needs a humanoid, but this body has 4 legs and no arms");
    EXPECT_TRUE(
        contains(error_of([&] { finish(dog, {.height = 9, .names = JointNames::godot}); }), "needs a humanoid"));
    EXPECT_TRUE(contains(error_of([&] { finish(dog, {.humanoid = true}); }), "needs a humanoid"));
    EXPECT_TRUE(contains(error_of([&] { static_cast<void>(options_for(Engine::vrm, dog)); }), "a VRM avatar needs"));
    EXPECT_TRUE(contains(error_of([&] { finish(dog, {.fps = 0}); }), "from 1 to 240"));
    EXPECT_EQ(dog.nodes.size(), nodes);
    EXPECT_LT(bounds(dog, default_pose(dog)).size().y, 1);

    Scene statue = posed(dog, default_pose(dog));
    EXPECT_TRUE(contains(error_of([&] { finish(statue, {.root = true}); }), "rig it first"));
    Scene nothing;
    EXPECT_TRUE(contains(error_of([&] { finish(nothing, {.height = 1}); }), "flat or empty"));
    EXPECT_TRUE(contains(error_of([&] { finish(nothing, {.centre = true}); }), "empty"));
}

TEST(Finish, AsksOfEachBodyOnlyWhatSuitsIt) {
    const Scene dog = quadruped(0.5F, 0.6F);
    const FinishOptions for_dog = options_for(Engine::unreal, dog);
    EXPECT_TRUE(for_dog.root && !for_dog.names && !for_dog.rest && !for_dog.centre);
    EXPECT_FALSE(options_for(Engine::godot, posed(dog, default_pose(dog))).root);
    Scene sunk = biped();
    sunk.nodes[0].local.translation.y = -1;
    const FinishOptions for_human = options_for(Engine::unreal, sunk);
    EXPECT_TRUE(for_human.centre && for_human.rest == RestPose::a && for_human.names == JointNames::unreal);
}

} // namespace
} // namespace sinew::test
