#include "characters.h"

#include "finishing/rebinding.h"

namespace sinew::test {
namespace {

/// `scene` with each joint turned, in its default pose.
Scene bent(Scene scene, std::initializer_list<std::tuple<const char*, float, glm::vec3>> turns) {
    for (const auto& [joint, degrees, axis] : turns) {
        Pose pose;
        sample(scene, holding(scene, joint, degrees, axis).clips[0], 0, pose);
        scene.nodes[find_node(scene, joint)].local = pose.locals[find_node(scene, joint)];
    }
    finishing::rebind(scene, default_pose(scene));
    return scene;
}

TEST(RestPose, IsTheDefaultAndTheBindPoseAndKeepsTheClips) {
    Scene before = exported_biped({.arm_droop = 70, .twist_joints = true});
    add_stride(before, "walk", 1);
    for (const auto& [pose, droop] : {std::pair{RestPose::t, 0.0F}, {RestPose::a, 45.0F}}) {
        const Scene after = finished(before, {.rest = pose});
        EXPECT_TRUE(look_alike(before, after));
        const Moment rest(after, {}, 0);
        EXPECT_LT(degrees_between(rest.bone("LeftArm", "LeftHand"), turn_about(z_axis, -droop) * x_axis), 0.1F);
        EXPECT_LT(degrees_between(rest.bone("RightArm", "RightHand"), turn_about(z_axis, droop) * -x_axis), 0.1F);
        const Primitive shown = posed(after, default_pose(after)).meshes[0].primitives[0];
        for (std::size_t i = 0; i < shown.positions.size(); ++i) {
            ASSERT_TRUE(close(after.meshes[0].primitives[0].positions[i], shown.positions[i]));
        }
    }
}

TEST(RestPose, ComesBackFromAStrideAndAWave) {
    const Scene upright = biped();
    const Scene before = bent(upright, {{"LeftLeg", 60, x_axis},
                                        {"LeftUpLeg", -45, x_axis},
                                        {"Spine2", 20, y_axis},
                                        {"RightHandIndex2", 70, z_axis},
                                        {"RightHand", 50, x_axis},
                                        {"RightForeArm", 80, y_axis},
                                        {"RightArm", -60, z_axis}});
    const Scene after = finished(before, {.rest = RestPose::t});
    for (const char* joint : {"LeftFoot", "LeftToeBase", "Head", "LeftHand", "RightHandIndex3", "RightHandThumb3"}) {
        EXPECT_TRUE(close(Moment(after, {}, 0).at(joint), Moment(upright, {}, 0).at(joint), 0.02F)) << joint;
    }
}

TEST(RestPose, DoesNotThinABlendedJointTwice) {
    Scene before = biped({.arm_droop = 80});
    Primitive& surface = before.meshes[0].primitives[0];
    const glm::vec3 shoulder(0.18F, 1.43F, 0);
    std::array weights{JointWeight{static_cast<std::uint16_t>(find_node(before, "LeftShoulder")), 0.5F},
                       JointWeight{static_cast<std::uint16_t>(find_node(before, "LeftArm")), 0.5F}};
    surface.positions[0] = shoulder + 0.05F * y_axis;
    set_influences(surface, 0, weights);
    add_stride(before, "walk", 0);
    const Scene after = finished(before, {.rest = RestPose::t});
    // Skinned up and down again, it would keep cos(40) squared of its 5 cm, and be 2.1 cm off.
    EXPECT_TRUE(look_alike(before, after, 0.01F));
}

TEST(Humanoid, HangsLooseFeetAndArmsFromTheBodyAndMovesNothing) {
    Scene before = biped({.loose_feet = true, .rigify = true});
    add_stride(before, "walk", 0.3F);
    const Scene after = finished(before, {.humanoid = true});
    EXPECT_TRUE(look_alike(before, after));
    EXPECT_EQ(parent_name(after, "LeftFoot"), "LeftLeg");
    EXPECT_EQ(parent_name(after, "RightShoulder"), "Spine3");
    EXPECT_EQ(after.nodes[find_node(after, "RightHandPinky2")].role, "rightLittleIntermediate");
}

TEST(Names, AreEachFamilysOwn) {
    using Row = std::array<const char*, 5>;
    const Scene before = biped({.spine_joints = 4});
    for (const Row& row :
         {Row{"Hips", "mixamorig:Hips", "pelvis", "Hips", "hips"}, Row{"Root", "Root", "root", "Root", "root"},
          Row{"Spine1", "mixamorig:Spine", "spine_01", "Spine", "spine"},
          Row{"Spine4", "mixamorig:Spine3", "spine_04", "UpperChest", "upperChest"},
          Row{"Neck", "mixamorig:Neck", "neck_01", "Neck", "neck"},
          Row{"LeftLeg", "mixamorig:LeftLeg", "calf_l", "LeftLowerLeg", "leftLowerLeg"},
          Row{"RightToeBase", "mixamorig:RightToeBase", "ball_r", "RightToes", "rightToes"},
          Row{"LeftHandThumb1", "mixamorig:LeftHandThumb1", "thumb_01_l", "LeftThumbMetacarpal",
              "leftThumbMetacarpal"}}) {
        for (const JointNames family : {JointNames::mixamo, JointNames::unreal, JointNames::godot, JointNames::vrm}) {
            static const std::array renamed{
                finished(before, {.names = JointNames::mixamo}), finished(before, {.names = JointNames::unreal}),
                finished(before, {.names = JointNames::godot}), finished(before, {.names = JointNames::vrm})};
            const auto column = static_cast<std::size_t>(family);
            EXPECT_EQ(renamed[column].nodes[find_node(before, row[0])].name, row[column + 1]);
        }
    }
}

TEST(Names, AreGivenUpByOtherNodesAndEndsAreDropped) {
    Scene before = biped();
    before.nodes.back().name = "head";
    before.nodes.push_back({.name = "Head_End", .parent = find_node(before, "Head"), .local = {0.2F * y_axis}});
    before.nodes.push_back({.name = "Socket", .parent = find_node(before, "LeftHand")});
    add_stride(before, "walk", 1);
    const Scene named = finished(before, {.names = JointNames::mixamo});
    EXPECT_NE(find_node(named, "mixamorig:HeadTop_End"), none);
    const Scene after = finished(before, {.names = JointNames::unreal, .drop_ends = true});
    EXPECT_TRUE(look_alike(before, after));
    EXPECT_EQ(after.nodes.size(), before.nodes.size() - 1);
    EXPECT_EQ(parent_name(after, "head"), "neck_01");
    EXPECT_EQ(parent_name(after, "Socket"), "hand_l");
    EXPECT_NE(after.nodes[find_node(after, "head_2")].mesh, none);
}

} // namespace
} // namespace sinew::test
