// The two standard skeletons. docs/reference/finishing.md gives the source of each.
#include "finishing/standard_skeleton.h"

#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"
#include "finishing/tuning.h"

#include <sinew/animation.h>

#include <fmt/format.h>

namespace sinew::finishing {
namespace {

/// Two axes of a bone on the left or in the middle, in a T-pose.
struct AxesOfPart {
    std::string_view part; ///< Any bone whose role has this word.
    glm::vec3 first;
    glm::vec3 second;
    bool droops = false; ///< With the arm, in an A-pose.
};

/// Y, which runs along the bone, and Z. The last row is for the trunk, the neck and the head.
constexpr std::array<AxesOfPart, 12> profile_axes{{
    {"Eye", {0, 0, 1}, {0, -1, 0}},
    {"jaw", {0, 0, 1}, {0, 1, 0}},
    {"Shoulder", {1, 0, 0}, {0, 1, 0}},
    {"LowerArm", {1, 0, 0}, {0, 0, 1}, true},
    {"Thumb", {0.8165F, 0, 0.57735F}, {0.57735F, 0, -0.8165F}, true},
    {"UpperArm", {1, 0, 0}, {0, -1, 0}, true},
    {"Hand", {1, 0, 0}, {0, -1, 0}, true},
    {"UpperLeg", {0, -1, 0}, {0, 0, 1}},
    {"LowerLeg", {0, -1, 0}, {0, 0, -1}},
    {"Foot", {0, 0, 1}, {0, 1, 0}},
    {"Toes", {0, 0, 1}, {0, -1, 0}},
    {"", {0, 1, 0}, {0, 0, 1}},
}};

/// X, which runs along the bone, and Y. The last row is for the trunk, the neck, the head and the legs.
constexpr std::array<AxesOfPart, 6> mannequin_axes{{
    {"Shoulder", {1, 0, 0}, {0, 0, -1}},
    {"Arm", {1, 0, 0}, {0, 0, -1}, true},
    {"Thumb", {1, 0, 1}, {0.6F, -0.5F, -0.6F}, true},
    {"Hand", {1, 0, 0}, {0, -1, 0}, true},
    {"Toes", {0, 0, 1}, {0, 1, 0}},
    {"", {0, 1, 0}, {0, 0, -1}},
}};

glm::quat axes_of_bone(const HumanBone& bone, bool of_mannequin, const glm::quat& droop) {
    const bool is_finger = bone.mixamo.find("Hand") != std::string::npos && bone.vrm.find("Thumb") == std::string::npos;
    const std::string_view role = is_finger ? std::string_view("Hand") : bone.vrm;
    const std::span<const AxesOfPart> table =
        of_mannequin ? std::span<const AxesOfPart>(mannequin_axes) : std::span<const AxesOfPart>(profile_axes);
    const AxesOfPart& row =
        *std::ranges::find_if(table, [&](const AxesOfPart& each) { return role.find(each.part) != std::string::npos; });
    // The profile mirrors Y and Z. The mannequin mirrors all three axes and then reverses them.
    const glm::vec3 mirror = of_mannequin ? glm::vec3(1, -1, -1) : glm::vec3(-1, 1, 1);
    const glm::vec3 side = bone.vrm.starts_with("right") ? mirror : glm::vec3(1);
    const glm::quat turn = row.droops ? droop : unturned;
    const glm::vec3 first = side * (turn * row.first);
    const glm::vec3 second = side * (turn * row.second);
    return of_mannequin ? basis(first, second) : basis(glm::cross(first, second), first);
}

void add_link(StandardSkeleton& skeleton, const std::string& name, const std::string& target, float share) {
    const auto below = std::ranges::find(skeleton.bones, target, &StandardBone::key);
    const StandardBone link{name, below->parent, BoneKind::link, skeleton[below->parent].axes, target, share};
    below->parent = name;
    skeleton.bones.insert(below, link);
}

/// The first twist bone is the one nearer to the joint whose roll it spreads: the shoulder, hip, wrist or ankle.
void add_twists(StandardSkeleton& skeleton, const std::string& name, const std::string& side,
                const std::string& target) {
    const std::string parent = skeleton[target].parent;
    const bool is_upper = parent.find("Upper") != std::string::npos;
    for (const int number : {1, 2}) {
        const float share = static_cast<float>(is_upper ? number : 3 - number) / 3;
        skeleton.bones.push_back({fmt::format("{}_twist_0{}{}", name, number, side), parent, BoneKind::twist,
                                  skeleton[parent].axes, target, share});
    }
}

void add_mannequin_bones(StandardSkeleton& skeleton) {
    add_link(skeleton, "spine_02", "chest", 0.5F);
    add_link(skeleton, "spine_04", "upperChest", 0.5F);
    add_link(skeleton, "neck_02", "head", 0.5F);
    using Pair = std::array<std::string, 2>;
    for (const Pair& side : {Pair{"left", "_l"}, Pair{"right", "_r"}}) {
        for (const Pair& finger :
             {Pair{"Index", "index"}, Pair{"Middle", "middle"}, Pair{"Ring", "ring"}, Pair{"Little", "pinky"}}) {
            add_link(skeleton, finger[1] + "_metacarpal" + side[1], side[0] + finger[0] + "Proximal",
                     tuning::missing::metacarpal);
        }
        for (const Pair& limb : {Pair{"LowerArm", "upperarm"}, Pair{"Hand", "lowerarm"}, Pair{"LowerLeg", "thigh"},
                                 Pair{"Foot", "calf"}}) {
            add_twists(skeleton, limb[1], side[1], side[0] + limb[0]);
        }
    }
    using Goal = std::array<const char*, 3>;
    for (const Goal& goal :
         {Goal{"ik_foot_root", "root", "root"}, Goal{"ik_foot_l", "ik_foot_root", "leftFoot"},
          Goal{"ik_foot_r", "ik_foot_root", "rightFoot"}, Goal{"ik_hand_root", "root", "root"},
          Goal{"ik_hand_gun", "ik_hand_root", "rightHand"}, Goal{"ik_hand_l", "ik_hand_gun", "leftHand"},
          Goal{"ik_hand_r", "ik_hand_gun", "rightHand"}}) {
        skeleton.bones.push_back({goal[0], goal[1], BoneKind::goal, skeleton[goal[2]].axes, goal[2], 1});
    }
}

/// One of the nodes between the link's neighbours, unless it leads to another bone too, as a palm does.
Index node_of_link(const Scene& scene, const StandardSkeleton& skeleton, const StandardBone& link) {
    const std::vector<Index> path = nodes_between(scene, skeleton[link.parent].node, skeleton[link.target].node);
    const Index node = path.empty() ? none : path[path.size() / 2];
    const auto is_other_below = [&](const StandardBone& other) {
        return other.node != none && hangs_from(scene, other.node, node) &&
               !hangs_from(scene, other.node, skeleton[link.target].node);
    };
    return node == none || std::ranges::any_of(skeleton.bones, is_other_below) ? none : node;
}

Index node_by_name(const Scene& scene, const StandardSkeleton& skeleton, const StandardBone& bone) {
    const Index node = find_node(scene, bone.key);
    if (node == none || !scene.nodes[node].role.empty() || hangs_from(scene, skeleton["hips"].node, node)) {
        return none;
    }
    const bool is_taken = std::ranges::count(skeleton.bones, node, &StandardBone::node) > 0;
    const bool fits = bone.kind == BoneKind::goal || hangs_from(scene, node, skeleton[bone.parent].node);
    return fits && !is_taken ? node : none;
}

/// The root and the human bones.
StandardSkeleton plain_skeleton(const std::vector<HumanBone>& bones, bool of_mannequin, RestPose rest) {
    const glm::quat droop = glm::angleAxis(rest == RestPose::a ? -tuning::rest::a_pose : 0.0F, forward);
    StandardSkeleton skeleton{.arm = droop * leftward};
    // The mannequin's root has Unreal's own axes, in which Z is up.
    skeleton.bones.push_back({"root", "", BoneKind::root, of_mannequin ? basis(leftward, -forward) : unturned});
    for (const HumanBone& bone : bones) {
        if (bone.node != none || bone.parent != "head") { // Eyes and a jaw are never added.
            skeleton.bones.push_back({.key = bone.vrm,
                                      .parent = bone.parent.empty() ? "root" : bone.parent,
                                      .axes = axes_of_bone(bone, of_mannequin, droop),
                                      .node = bone.node});
        }
    }
    return skeleton;
}

} // namespace

const StandardBone& StandardSkeleton::operator[](std::string_view key) const {
    return *std::ranges::find(bones, key, &StandardBone::key);
}

StandardSkeleton standard_skeleton(const Scene& scene, JointNames names, RestPose rest) {
    const bool of_mannequin = names == JointNames::unreal;
    StandardSkeleton skeleton = plain_skeleton(stated_bones(scene), of_mannequin, rest);
    if (of_mannequin) {
        add_mannequin_bones(skeleton);
    }
    for (StandardBone& bone : skeleton.bones) {
        if (bone.kind == BoneKind::link) {
            bone.node = node_of_link(scene, skeleton, bone);
        } else if (bone.kind == BoneKind::twist || bone.kind == BoneKind::goal) {
            bone.node = node_by_name(scene, skeleton, bone);
        }
    }
    return skeleton;
}

bool rests_as(const Scene& scene, const StandardSkeleton& skeleton) {
    const Index hips = skeleton["hips"].node;
    const std::vector<Affine> model = local_to_model(scene, without_scales_above(scene, default_pose(scene), hips));
    const auto has_its_axes = [&](const StandardBone& bone) {
        return bone.kind != BoneKind::human || bone.node == none ||
               std::abs(glm::dot(rotation_of(glm::mat3(to_matrix(model[bone.node]))), bone.axes)) >
                   std::cos(tuning::rest::same_axes / 2);
    };
    // Another tool may give these axes to a body in any pose.
    const glm::vec3 arm =
        translation(model[skeleton["leftHand"].node]) - translation(model[skeleton["leftUpperArm"].node]);
    return std::ranges::all_of(skeleton.bones, has_its_axes) &&
           angle_between(arm, skeleton.arm) < tuning::rest::same_arm;
}

bool has_standard_axes(const Scene& scene, const std::vector<HumanBone>& bones) {
    const auto is_lacking = [](const HumanBone& bone) { return bone.need != Need::optional && bone.node == none; };
    const auto rests_in = [&](RestPose rest) {
        return rests_as(scene, plain_skeleton(bones, false, rest)) ||
               rests_as(scene, plain_skeleton(bones, true, rest));
    };
    return std::ranges::none_of(bones, is_lacking) && (rests_in(RestPose::t) || rests_in(RestPose::a));
}

} // namespace sinew::finishing
