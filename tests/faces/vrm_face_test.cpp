#include "faces/heads.h"
#include "support/scenes.h"

#include <sinew/motions.h>

namespace sinew::test {
namespace {

/// A humanoid who smiles, looks 15 degrees to the left and goes 2 m, in a second.
Scene smiling_walker() {
    Scene scene = holding(with_eyes_and_jaw(biped({.arm_droop = 45})), "LeftEye", 15, y_axis);
    scene = showing(with_shapes(scene, {"Fcl_ALL_Joy", "Blush"}), {{"Fcl_ALL_Joy", 0.8F}, {"Blush", 0.4F}});
    const Index hips = find_node(scene, "Hips");
    const glm::vec3 start = scene.nodes[hips].local.translation;
    const Index above = scene.nodes[hips].parent;
    const glm::mat3 axes(above == none ? glm::mat4(1) : to_matrix(local_to_model(scene, default_pose(scene))[above]));
    const glm::vec3 end = start + glm::inverse(axes) * (2.0F * z_axis);
    scene.clips[0].tracks.push_back(
        {hips, Property::translation, Interpolation::linear, {0, 1}, {start.x, start.y, start.z, end.x, end.y, end.z}});
    return scene;
}

Scene as_vrma(Scene scene, const FinishOptions& options = {.rest = RestPose::t, .humanoid = true}) {
    finish(scene, options);
    std::vector<std::uint8_t> bytes;
    save(scene, bytes, "a.vrma");
    return load(bytes, "a.vrma");
}

/// What a VRMA's player reads of the node with that role.
Transform played(const Scene& vrma, std::string_view role, float time) {
    Pose pose;
    sample(vrma, vrma.clips.at(0), time, pose);
    return pose.locals.at(std::ranges::find(vrma.nodes, role, &Node::role) - vrma.nodes.begin());
}

TEST(NewAvatar, HasPresetsFromItsShapesAndKeepsEveryOther) {
    nlohmann::json vrm = document_of(avatar_file(
        with_shapes(biped(), {"Eye_Blink_L", "Eye_Blink_R", "Belly", "Jaw_Open"})))["extensions"]["VRMC_vrm"];
    nlohmann::json& presets = vrm["expressions"]["preset"];
    EXPECT_EQ(presets["blink"]["morphTargetBinds"].size(), 2U);
    EXPECT_EQ(presets["blinkRight"]["morphTargetBinds"][0]["index"], 1);
    EXPECT_EQ(presets["aa"]["morphTargetBinds"][0]["index"], 3);
    EXPECT_FALSE(presets.contains("angry"));
    EXPECT_EQ(vrm["expressions"]["custom"]["Belly"]["morphTargetBinds"][0]["index"], 2);
    EXPECT_EQ(vrm["expressions"]["custom"]["jawOpen"]["morphTargetBinds"][0]["weight"], 1);
    EXPECT_FALSE(vrm.contains("lookAt"));
}

TEST(NewAvatar, OfTheOldKindFacesBackWithNoNodeTurned) {
    const std::vector<std::uint8_t> bytes =
        avatar_file(with_shapes(with_eyes_and_jaw(biped({.ornaments = true})), {"Blink"}), VrmVersion::v0);
    nlohmann::json file = document_of(bytes);
    nlohmann::json& vrm = file["extensions"]["VRM"];
    EXPECT_EQ(file["extensionsUsed"], nlohmann::json::array({"VRM"}));
    EXPECT_TRUE(
        std::none_of(file["nodes"].begin(), file["nodes"].end(), [](auto& node) { return node.contains("rotation"); }));
    EXPECT_EQ(vrm["blendShapeMaster"]["blendShapeGroups"][0]["presetName"], "blink");
    EXPECT_EQ(vrm["blendShapeMaster"]["blendShapeGroups"][0]["binds"][0]["weight"], 100);
    EXPECT_NEAR(vrm["firstPerson"]["firstPersonBoneOffset"]["z"].get<double>(), 0.07, 1e-3); // Ahead, in Unity's axes.
    EXPECT_EQ(vrm["meta"]["licenseName"], "Redistribution_Prohibited");
    EXPECT_EQ(vrm["secondaryAnimation"]["boneGroups"].size(), 4U);
    EXPECT_LT(file["nodes"][find_node(load(bytes, "a.vrm"), "LeftHand")]["translation"][0], -0.2);
}

TEST(Vrma, HoldsTheTravelTheExpressionsAndTheGaze) {
    const Scene vrma = as_vrma(smiling_walker(), {.rest = RestPose::t, .humanoid = true, .root = true});
    EXPECT_TRUE(vrma.meshes.empty());
    EXPECT_EQ(find_node(vrma, "LeftEye"), none);
    EXPECT_TRUE(close(played(vrma, "hips", 1).translation - played(vrma, "hips", 0).translation, 2.0F * z_axis, 1e-3F));
    EXPECT_NEAR(played(vrma, "expression:happy", 1).translation.x, 0.8F, 1e-4F);
    EXPECT_NEAR(played(vrma, "expression:Blush", 1).translation.x, 0.4F, 1e-4F);
    EXPECT_LT(degrees_between(played(vrma, "lookAt", 1).rotation, turn_about(y_axis, 15)), 0.2F);
}

TEST(Vrma, KeepsItsSmileAndItsTravelWhenItIsScaledMovedOrGivenARoot) {
    Scene scene = as_vrma(smiling_walker());
    rescale(scene, 0.5F);
    rotate(scene, turn_about(y_axis, 90));
    const float height = bounds(scene, default_pose(scene)).size().y;
    const Scene vrma = as_vrma(scene, {.face_front = true, .height = 3 * height, .centre = true, .root = true});
    EXPECT_NEAR(played(vrma, "expression:happy", 1).translation.x, 0.8F, 1e-4F);
    EXPECT_LT(degrees_between(played(vrma, "lookAt", 1).rotation, turn_about(y_axis, 15)), 0.2F);
    EXPECT_TRUE(close(played(vrma, "hips", 1).translation - played(vrma, "hips", 0).translation, 3.0F * z_axis, 1e-2F));
}

TEST(Vrma, PlaysThroughAnAvatarsOwnExpressionsAndRanges) {
    const Scene plain =
        load(avatar_file(with_shapes(with_eyes_and_jaw(biped({.leg = 0.7F})), {"One", "Two", "Blush"})), "a.vrm");
    const Scene avatar = rewritten(plain, [&](nlohmann::json& file) {
        nlohmann::json& vrm = file["extensions"]["VRMC_vrm"];
        vrm["expressions"]["preset"]["happy"]["morphTargetBinds"][0] = {
            {"node", find_node(plain, "Face")}, {"index", 1}, {"weight", 0.5}};
        vrm["lookAt"]["rangeMapHorizontalOuter"] = {{"inputMaxValue", 90}, {"outputScale", 12}};
    });
    const Clip clip = retarget(as_vrma(smiling_walker()), avatar);
    EXPECT_EQ(shown(avatar, clip, 1), (ShapeWeights{{"Two", 0.4F}, {"Blush", 0.4F}}));
    const Moment end(avatar, clip, 1);
    EXPECT_NEAR(degrees_between(end.turn("LeftEye"), end.turn("Head")), 2, 0.2F);
    EXPECT_NEAR(degrees_between(end.turn("RightEye"), end.turn("Head")), 15, 0.2F);
}

TEST(Avatar, WhoseSmileBlocksBlinkingDoesNotBlinkWhileItSmiles) {
    const Scene avatar =
        rewritten(load(avatar_file(with_shapes(biped(), {"Joy", "Blink"})), "a.vrm"), [](nlohmann::json& file) {
            file["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"].update(
                {{"overrideBlink", "block"}, {"isBinary", true}});
        });
    const Clip clip =
        retarget(as_vrma(showing(with_shapes(biped(), {"happy", "blink"}), {{"happy", 1}, {"blink", 1}})), avatar);
    EXPECT_EQ(shown(avatar, clip, 0.4F), (ShapeWeights{{"Blink", 0.4F}}));
    EXPECT_EQ(shown(avatar, clip, 0.7F), (ShapeWeights{{"Joy", 1}}));
}

} // namespace
} // namespace sinew::test
