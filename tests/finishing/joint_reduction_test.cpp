#include "random_rigs.h"

#include <algorithm>

namespace sinew::test {
namespace {

bool is_joint(const Scene& scene, std::string_view name) {
    return std::ranges::count(joint_nodes(scene), find_node(scene, name)) > 0;
}

TEST(KeepJoints, FoldsFingersBeforeLimbsAndKeepsSockets) {
    Scene before = biped();
    before.nodes.push_back({.name = "Ring", .parent = find_node(before, "LeftHandIndex2"), .local = {0.01F * y_axis}});
    add_stride(before, "walk", 1);
    const Scene after = finished(before, {.keep_joints = 18});
    EXPECT_EQ(joint_nodes(after).size(), 18U);
    for (const char* joint : {"Root", "Hips", "LeftUpLeg", "RightLeg", "LeftArm", "RightForeArm"}) {
        EXPECT_TRUE(is_joint(after, joint)) << joint;
    }
    EXPECT_EQ(find_node(after, "RightHandPinky3"), none);
    EXPECT_EQ(parent_name(after, "Ring"), "LeftHandIndex2");
    EXPECT_FALSE(is_joint(after, "LeftHandIndex2"));
    EXPECT_TRUE(look_alike(before, after));
}

TEST(KeepJoints, KeepsASmallJointThatTheClipsMoveFar) {
    const Scene before = holding(biped(), "LeftHandIndex1", 120, z_axis);
    const Scene after = finished(before, {.keep_joints = 14});
    EXPECT_TRUE(is_joint(after, "LeftHandIndex1"));
    EXPECT_TRUE(look_alike(before, after));
}

TEST(KeepJoints, ReportsHowFarTheSurfaceMoved) {
    Scene scene = holding(biped(), "LeftLeg", 90, x_axis);
    const FinishReport report = finish(scene, {.keep_joints = 1});
    validate(scene);
    // The toe's lowest front corner is 0.505 m below the knee and 0.2 m before it, and swings by a quarter turn.
    EXPECT_NEAR(report.largest_shift, std::sqrt(2.0F) * std::hypot(0.505F, 0.2F), 1e-3F);
    EXPECT_TRUE(contains(report.warnings, "fewer joints"));
    EXPECT_TRUE(contains(error_of([&] { finish(scene, {.keep_joints = 0}); }), "number of joints"));
}

} // namespace
} // namespace sinew::test
