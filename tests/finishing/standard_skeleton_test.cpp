#include "random_rigs.h"

#include <algorithm>
#include <map>

namespace sinew::test {
namespace {

/// Of very different rigs: with few bones, with more than a person, and with loose limbs.
std::vector<Scene> unlike_people() {
    return {blocky(0.6F, 0.8F), exported_biped({.arm_droop = 60, .spine_joints = 1}),
            biped({.leg = 0.6F, .spine_joints = 6, .twist_joints = true, .loose_feet = true, .rigify = true})};
}

glm::quat axes_at_rest(const Scene& scene, std::string_view joint) {
    return to_transform(to_matrix(local_to_model(scene, default_pose(scene)).at(find_node(scene, joint)))).rotation;
}

testing::AssertionResult has_the_bones_of(const Scene& scene, const Scene& model) {
    const std::vector<Index> joints = joint_nodes(scene);
    for (const Index joint : joint_nodes(model)) {
        const Node& wanted = model.nodes[joint];
        const Index found = find_node(scene, wanted.name);
        if (!std::ranges::binary_search(joints, found) ||
            parent_name(scene, wanted.name) != parent_name(model, wanted.name) ||
            degrees_between(scene.nodes[found].local.rotation, wanted.local.rotation) > 0.05F ||
            !close(scene.nodes[found].local.scale, glm::vec3(1), 1e-3F)) {
            return testing::AssertionFailure() << wanted.name << " differs";
        }
    }
    return testing::AssertionSuccess();
}

TEST(StandardSkeleton, IsTheSameForEveryHumanoid) {
    for (const auto& [engine, count] :
         {std::pair{Engine::godot, 53U}, {Engine::unity, 53U}, {Engine::web, 53U}, {Engine::unreal, 87U}}) {
        const Scene model = made_for(engine, biped());
        EXPECT_EQ(joint_nodes(model).size(), count);
        for (const Scene& person : unlike_people()) {
            EXPECT_TRUE(has_the_bones_of(made_for(engine, person), model)) << static_cast<int>(engine);
        }
    }
}

TEST(StandardSkeleton, HasTheRestRotationsOfGodotsProfile) {
    Scene before = biped({.arm_droop = 40});
    before.nodes.push_back({.name = "Eye", .parent = find_node(before, "Head")});
    Scene roles = finished(before, {.humanoid = true});
    roles.nodes[find_node(roles, "Eye")].role = "leftEye";
    const Scene after = made_for(Engine::godot, roles);
    using Rows = std::array<float, 9>; // As SkeletonProfileHumanoid lists them.
    for (const auto& [bone, r] :
         std::map<std::string, Rows>{{"Hips", {1, 0, 0, 0, 1, 0, 0, 0, 1}},
                                     {"Head", {1, 0, 0, 0, 1, 0, 0, 0, 1}},
                                     {"LeftEye", {1, 0, 0, 0, 0, -1, 0, 1, 0}},
                                     {"LeftShoulder", {0, 1, 0, 0, 0, 1, 1, 0, 0}},
                                     {"LeftUpperArm", {-1, 0, 0, 0, 1, 0, 0, 0, -1}},
                                     {"LeftLowerArm", {0, 0, -1, 0, 1, 0, 1, 0, 0}},
                                     {"LeftHand", {0, 0, 1, 0, 1, 0, -1, 0, 0}},
                                     {"LeftThumbMetacarpal", {0, -0.577F, 0.816F, 0, 0.816F, 0.577F, -1, 0, 0}},
                                     {"LeftRingProximal", {1, 0, 0, 0, 1, 0, 0, 0, 1}},
                                     {"RightShoulder", {0, -1, 0, 0, 0, 1, -1, 0, 0}},
                                     {"RightLowerArm", {0, 0, 1, 0, 1, 0, -1, 0, 0}},
                                     {"RightHand", {0, 0, -1, 0, 1, 0, 1, 0, 0}},
                                     {"RightUpperLeg", {-1, 0, 0, 0, -1, 0, 0, 0, 1}},
                                     {"RightLowerLeg", {-1, 0, 0, 0, 1, 0, 0, 0, -1}},
                                     {"RightFoot", {-1, 0, 0, 0, 0, -1, 0, -1, 0}},
                                     {"RightToes", {-1, 0, 0, 0, 1, 0, 0, 0, -1}}}) {
        const glm::quat wanted = glm::quat_cast(glm::mat3(r[0], r[3], r[6], r[1], r[4], r[7], r[2], r[5], r[8]));
        EXPECT_LT(degrees_between(after.nodes.at(find_node(after, bone)).local.rotation, wanted), 0.1F) << bone;
    }
}

TEST(StandardSkeleton, HasTheHierarchyAndTheAxesOfUnrealsMannequin) {
    const Scene after = made_for(Engine::unreal, biped());
    for (const auto& [bone, parent] : {std::pair{"spine_05", "spine_04"},
                                       {"clavicle_r", "spine_05"},
                                       {"head", "neck_02"},
                                       {"pinky_01_l", "pinky_metacarpal_l"},
                                       {"thumb_01_l", "hand_l"},
                                       {"calf_twist_02_r", "calf_r"},
                                       {"ik_foot_root", "root"},
                                       {"ik_hand_l", "ik_hand_gun"}}) {
        EXPECT_EQ(parent_name(after, bone), parent) << bone;
    }
    const Moment rest(after, {}, 0);
    EXPECT_TRUE(close(axes_at_rest(after, "root") * z_axis, y_axis));
    EXPECT_LT(degrees_between(axes_at_rest(after, "lowerarm_l") * x_axis, rest.bone("lowerarm_l", "hand_l")), 0.2F);
    EXPECT_LT(degrees_between(axes_at_rest(after, "lowerarm_r") * x_axis, rest.bone("hand_r", "lowerarm_r")), 0.2F);
    EXPECT_LT(degrees_between(axes_at_rest(after, "thigh_l") * x_axis, y_axis), 0.2F);
    EXPECT_LT(degrees_between(axes_at_rest(after, "thigh_r") * x_axis, -y_axis), 0.2F);
    EXPECT_TRUE(close(rest.bone("lowerarm_l", "lowerarm_twist_01_l"), rest.bone("lowerarm_l", "hand_l") * 2.0F / 3.0F));
}

TEST(StandardSkeleton, KeysUnrealsTwistAndIkBones) {
    Scene before = holding(holding(biped(), "LeftHand", 60, x_axis), "RightUpLeg", 30, y_axis);
    add_stride(before, "walk", 1, 40);
    const Scene after = made_for(Engine::unreal, before);
    EXPECT_TRUE(look_alike(before, after, 3e-3F));
    const Moment held(after, after.clips[0], 0.5F);
    EXPECT_NEAR(degrees_between(held.turn("lowerarm_twist_01_l"), held.turn("lowerarm_l")), 40, 0.1F);
    EXPECT_NEAR(degrees_between(held.turn("lowerarm_twist_01_l"), held.turn("hand_l")), 20, 0.1F);
    EXPECT_NEAR(degrees_between(held.turn("thigh_twist_01_r"), held.turn("pelvis")), 10, 0.1F);
    const Moment walking(after, after.clips[1], 0.3F);
    for (const auto& [goal, joint] : {std::pair{"ik_foot_l", "foot_l"},
                                      {"ik_hand_gun", "hand_r"},
                                      {"ik_hand_r", "hand_r"},
                                      {"ik_hand_l", "hand_l"}}) {
        EXPECT_TRUE(close(walking.at(goal), walking.at(joint), 1e-3F)) << goal;
        EXPECT_LT(degrees_between(walking.turn(goal), walking.turn(joint)), 0.1F) << goal;
    }
}

TEST(StandardSkeleton, ComesBackFromAnotherEngines) {
    Scene before = biped({.spine_joints = 2});
    add_stride(before, "walk", 1);
    const Scene for_godot = through_file(made_for(Engine::godot, before));
    const Scene back = made_for(Engine::godot, through_file(made_for(Engine::unreal, for_godot)));
    EXPECT_TRUE(has_the_bones_of(back, for_godot));
    EXPECT_TRUE(look_alike(before, back, 3e-3F));
}

} // namespace
} // namespace sinew::test
