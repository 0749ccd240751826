#include "figures.h"
#include "support/scratch.h"

#include <sinew/animation.h>

namespace sinew::test {
namespace {

const Transform on_its_back{{1, 2, 3}, glm::angleAxis(-glm::half_pi<float>(), glm::vec3(1, 0, 0)), glm::vec3(10)};

glm::vec3 joint_position(const Scene& scene, const Pose& pose, std::string_view name) {
    return translation(local_to_model(scene, pose)[find_node(scene, name)]);
}

TEST(Rig, TurnsAboutTheOriginAndNeitherMovesNorScales) {
    const Figure figure = person().transformed(on_its_back);
    Scene scene = figure.scene();
    const RigReport report = rig(scene);
    validate(scene);
    const glm::vec3 first = figure.corners.front();
    const glm::vec3 turned = posed(scene, default_pose(scene)).meshes[0].primitives[0].positions[0];
    EXPECT_LT(glm::distance(turned, glm::vec3(first.x, -first.z, first.y)), 1e-4F);
    EXPECT_NEAR(report.mirror_x, 1, 1e-3F);
    ASSERT_EQ(scene.skins.size(), 1U);
    EXPECT_EQ(scene.skins[0].joints.size(), 22U);
}

TEST(Rig, SizesAndCentresAndSaysWhereTheMarkersWent) {
    Scene scene = person().transformed(on_its_back).scene();
    const RigReport report = rig(scene, {.height = 1.5F, .centre = true});
    const Bounds box = bounds(scene, default_pose(scene));
    EXPECT_NEAR(box.min.y, 0, 1e-4F);
    EXPECT_NEAR(box.max.y, 1.5F, 1e-4F);
    EXPECT_NEAR(box.centre().x, 0, 1e-3F);
    EXPECT_NEAR(report.mirror_x, 0, 1e-4F);
    for (const Marker& marker : report.markers) {
        const glm::vec3 placed = transform_point(to_affine(report.placement), marker.position);
        EXPECT_LT(glm::distance(joint_position(scene, default_pose(scene), marker.joint), placed), 1e-4F)
            << marker.joint;
        EXPECT_LT(glm::distance(joint_position(scene, bind_pose(scene), marker.joint), placed), 1e-4F) << marker.joint;
    }
}

TEST(Rig, DoubtsAHingeThatMovesNothing) {
    Scene scene = person().scene();
    const RigReport sound = rig(scene);
    EXPECT_EQ(sound.warnings, Warnings());
    const RigReport astray = rig(scene, {.markers = {{"LeftForeArm", {0.6F, 2.6F, 0}}, {"LeftHand", {0.7F, 2.7F, 0}}}});
    EXPECT_TRUE(contains(astray.warnings, "unsure of LeftForeArm: no part of the mesh follows"));
    const auto arm = [](const RigReport& of) {
        return *std::ranges::find(of.chains, "left arm", &ChainVerdict::chain);
    };
    EXPECT_LT(arm(astray).confidence, arm(sound).confidence / 2);
}

TEST(Rig, TellsALongThumbFromAShortLittleFinger) {
    Figure figure = person({.left_arm = 0, .right_arm = 0, .fingers = true});
    for (const float x : {1.0F, -1.0F}) { // The thumb goes on until it ends further out than any finger.
        figure.add_capsule({x * 0.81F, 1.44F, 0.1F}, {x * 0.92F, 1.44F, 0.115F}, 0.008F, 0.008F);
    }
    Scene scene = figure.scene();
    const RigReport report = rig(scene);
    for (const std::string side : {"Left", "Right"}) {
        EXPECT_GT(position_of(report, side + "HandThumb_End").z, 0.08F);
        EXPECT_LT(position_of(report, side + "HandPinky_End").z, 0);
    }
}

TEST(Rig, ReplacesARigInItsBindPose) {
    const Figure figure = person();
    Scene scene = figure.scene();
    rig(scene);
    const std::size_t nodes = scene.nodes.size();
    scene.nodes[find_node(scene, "LeftUpLeg")].local.rotation *= glm::angleAxis(1.5F, glm::vec3(1, 0, 0));
    const RigReport report = rig(scene);
    validate(scene);
    EXPECT_TRUE(matches(report, figure, 0.05F));
    EXPECT_EQ(scene.skins.size(), 1U);
    EXPECT_EQ(scene.nodes.size(), nodes);
}

TEST(Rig, ReplacesARigThatCountsItsMeshAsAJoint) {
    const Figure figure = person();
    Scene scene = figure.scene();
    rig(scene);
    scene.skins[0].joints.push_back(
        static_cast<Index>(std::ranges::find(scene.nodes, 0, &Node::skin) - scene.nodes.begin()));
    scene.skins[0].inverse_binds.push_back(to_matrix(to_affine(Transform{.translation = {0, 5, 0}})));
    EXPECT_TRUE(matches(rig(scene), figure, 0.05F));
}

TEST(Rig, LeavesTheSceneAloneWhenCancelled) {
    const Figure figure = person().transformed(on_its_back);
    for (const float stop : {0.0F, 0.35F}) {
        Scene scene = figure.scene();
        const Progress progress = [stop](std::string_view, float done) { return done < stop; };
        EXPECT_THROW(rig(scene, {.height = 2, .progress = progress}), Error);
        ASSERT_EQ(scene.nodes.size(), 1U);
        EXPECT_EQ(scene.nodes[0].local, Transform());
        EXPECT_TRUE(scene.meshes[0].primitives[0].positions == figure.corners);
    }
}

} // namespace
} // namespace sinew::test
