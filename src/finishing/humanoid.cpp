#include "finishing/humanoid.h"

#include "finishing/hierarchy.h"
#include "finishing/skins.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "rigging/body/frames.h"
#include "rigging/body/labelling.h"
#include "rigging/body/reading.h"

#include <sinew/animation.h>

#include <fmt/ranges.h>
#include <glm/matrix.hpp>

namespace sinew::finishing {
namespace {

/// From VRM 1.0's humanoid.md, Mixamo's exports, and Unreal's mannequin.
std::vector<HumanBone> bone_table() {
    std::vector<HumanBone> bones{{"hips", "Hips", "pelvis", "", true},
                                 {"spine", "Spine", "spine_01", "hips", true},
                                 {"chest", "Spine1", "spine_02", "spine"},
                                 {"upperChest", "Spine2", "spine_03", "chest"},
                                 {"neck", "Neck", "neck_01", "upperChest"},
                                 {"head", "Head", "head", "neck", true},
                                 {"jaw", "Jaw", "jaw", "head"}};
    for (const auto& [vrm, mixamo, unreal] :
         {std::array<std::string, 3>{"left", "Left", "_l"}, {"right", "Right", "_r"}}) {
        bones.insert(bones.end(), {{vrm + "Eye", mixamo + "Eye", "eye" + unreal, "head"},
                                   {vrm + "UpperLeg", mixamo + "UpLeg", "thigh" + unreal, "hips", true},
                                   {vrm + "LowerLeg", mixamo + "Leg", "calf" + unreal, vrm + "UpperLeg", true},
                                   {vrm + "Foot", mixamo + "Foot", "foot" + unreal, vrm + "LowerLeg", true},
                                   {vrm + "Toes", mixamo + "ToeBase", "ball" + unreal, vrm + "Foot"},
                                   {vrm + "Shoulder", mixamo + "Shoulder", "clavicle" + unreal, "upperChest"},
                                   {vrm + "UpperArm", mixamo + "Arm", "upperarm" + unreal, vrm + "Shoulder", true},
                                   {vrm + "LowerArm", mixamo + "ForeArm", "lowerarm" + unreal, vrm + "UpperArm", true},
                                   {vrm + "Hand", mixamo + "Hand", "hand" + unreal, vrm + "LowerArm", true}});
        using Words = std::array<std::string_view, 3>;
        for (const Words& digit :
             {Words{"Thumb", "Thumb", "thumb"}, Words{"Index", "Index", "index"}, Words{"Middle", "Middle", "middle"},
              Words{"Ring", "Ring", "ring"}, Words{"Little", "Pinky", "pinky"}}) {
            const Words parts = digit[0] == "Thumb" ? Words{"Metacarpal", "Proximal", "Distal"}
                                                    : Words{"Proximal", "Intermediate", "Distal"};
            for (std::size_t i = 0; i < parts.size(); ++i) {
                bones.push_back(
                    {fmt::format("{}{}{}", vrm, digit[0], parts[i]), fmt::format("{}Hand{}{}", mixamo, digit[1], i + 1),
                     fmt::format("{}_0{}{}", digit[2], i + 1, unreal), i == 0 ? vrm + "Hand" : bones.back().vrm});
            }
        }
    }
    return bones;
}

/// The one joint on that side of the head that is named as an eye and nothing more.
Index eye_of(const rigging::Body& body, Index head, BodySide side) {
    Index eye = none;
    for (Index joint = 0; head != none && joint < body.skeleton.size(); ++joint) {
        const std::vector<std::string> words = rigging::words_of(body.skeleton[joint].name);
        const auto is_other_part = [](const std::string& word) {
            return word == "lid" || word == "brow" || word == "lash" || word == "target";
        };
        if (body.skeleton[joint].use == rigging::JointUse::face && body.skeleton[joint].meaning.side == side &&
            std::ranges::count(words, "eye") > 0 && std::ranges::none_of(words, is_other_part) &&
            within(body.skeleton, joint, head)) {
            if (eye != none) {
                return none;
            }
            eye = joint;
        }
    }
    return eye;
}

/// A body's roles under Mixamo's names. Of a longer back, the first, the middle and the last joint count.
std::vector<rigging::Role> mixamo_roles(const rigging::Body& body) {
    std::vector<rigging::Role> roles = rigging::roles(body);
    const auto joint_of = [&](std::string_view name) {
        return std::ranges::find(roles, name, &rigging::Role::name)->joint;
    };
    const Index head = joint_of("Head");
    const rigging::Joints back =
        joint_of("Spine") == none ? rigging::Joints() : path(body.skeleton, joint_of("Spine"), joint_of("Chest"));
    roles.insert(roles.end(), {{"Spine1", back.size() > 1 ? back[back.size() / 2] : none},
                               {"Spine2", back.size() > 2 ? back.back() : none},
                               {"LeftEye", eye_of(body, head, BodySide::left)},
                               {"RightEye", eye_of(body, head, BodySide::right)}});
    return roles;
}

/// Where a required bone that the body lacks belongs, in `frame`.
glm::vec3 place_of_missing(const rigging::Body& body, const rigging::Frame& frame, const HumanBone& bone) {
    if (bone.vrm == "spine" || bone.vrm == "head") {
        const glm::vec3 hips = middle(body, frame, ChainKind::leg);
        const float rise = body.height - middle(body, rest_frame(body), ChainKind::leg).y;
        return hips + frame[body.root].turn * upward * rise *
                          (bone.vrm == "spine" ? tuning::missing::spine : tuning::missing::head);
    }
    const bool of_arm = bone.vrm.ends_with("Arm") || bone.vrm.ends_with("Hand");
    const BodySide side = bone.vrm.starts_with("left") ? BodySide::left : BodySide::right;
    const rigging::Limb& limb = body.find(of_arm ? ChainKind::arm : ChainKind::leg, side)->limb;
    const bool is_middle = bone.vrm.find("Lower") != std::string::npos;
    return glm::mix(frame[limb.upper].position, frame[limb.end].position, is_middle ? 0.5F : 1.0F);
}

/// The node of the nearest bone above `bone` that the body has.
Index bone_above(const std::vector<HumanBone>& bones, const HumanBone& bone) {
    if (bone.parent.empty()) {
        return none;
    }
    const HumanBone& parent = *std::ranges::find(bones, bone.parent, &HumanBone::vrm);
    return parent.node != none ? parent.node : bone_above(bones, parent);
}

void add_missing_bones(Scene& scene, const rigging::Body& body, std::vector<HumanBone>& bones, Warnings& warnings) {
    const rigging::Frame frame = frame_at(body, local_to_model(scene, default_pose(scene)));
    std::vector<std::string> added;
    for (HumanBone& bone : bones) {
        if (bone.node != none || !bone.required) {
            continue;
        }
        const Index parent = bone_above(bones, bone);
        const glm::mat4 to_parent = undone(Lineage(scene, Clip(), parent).at(0));
        bone.node = static_cast<Index>(scene.nodes.size());
        scene.nodes.push_back({.name = unused_name(scene, bone.mixamo),
                               .parent = parent,
                               .local = {to_parent * glm::vec4(place_of_missing(body, frame, bone), 1)}});
        const glm::mat4 bound = to_matrix(local_to_model(scene, bind_pose(scene))[bone.node]);
        join_skins(scene, bone.node, bones.front().node, bound);
        join_skins(scene, bone.node, parent, bound);
        added.push_back(bone.vrm);
    }
    if (!added.empty()) {
        warn(warnings, WarningKind::guessed, "a humanoid needs {}, which were added and move no vertex of their own",
             fmt::join(added, ", "));
    }
}

std::string what_it_lacks(const rigging::Body& body) {
    if (body.chains.empty()) {
        return "it has no skeleton; rig it first";
    }
    const std::size_t legs = body.all(ChainKind::leg).size();
    const std::size_t arms = body.all(ChainKind::arm).size();
    const auto count = [](std::size_t number, std::string_view limb) {
        return fmt::format("{} {}{}", number == 0 ? "no" : std::to_string(number), limb, number == 1 ? "" : "s");
    };
    return fmt::format("this body has {} and {}{}", count(legs, "leg"), count(arms, "arm"),
                       body.upright || legs != 2 ? "" : ", and does not stand upright");
}

} // namespace

bool is_humanoid(const rigging::Body& body) {
    return !body.chains.empty() && is_biped(body) && body.find(ChainKind::arm, BodySide::left) != nullptr &&
           body.find(ChainKind::arm, BodySide::right) != nullptr;
}

rigging::Body read_humanoid(const Scene& scene, std::string_view purpose) {
    rigging::Body body = rigging::read_body(scene);
    if (!is_humanoid(body)) {
        fail(ErrorKind::failed, "{} needs a humanoid, but {}", purpose, what_it_lacks(body));
    }
    return body;
}

std::vector<HumanBone> human_bones(const Scene& scene, const rigging::Body& body) {
    std::vector<HumanBone> bones = bone_table();
    const bool stated = std::ranges::count(scene.nodes, "hips", &Node::role) > 0;
    const std::vector<rigging::Role> roles = mixamo_roles(body);
    for (HumanBone& bone : bones) {
        const auto declared = std::ranges::find(scene.nodes, bone.vrm, &Node::role);
        const auto role = std::ranges::find(roles, bone.mixamo, &rigging::Role::name);
        const Index found = role == roles.end() || role->joint == none ? none : body.skeleton[role->joint].node;
        if (stated) {
            bone.node = declared == scene.nodes.end() ? none : static_cast<Index>(declared - scene.nodes.begin());
        } else if (std::ranges::count(bones, found, &HumanBone::node) == 0) {
            bone.node = found;
        }
    }
    return bones;
}

Index node_of(const std::vector<HumanBone>& bones, std::string_view vrm) {
    return std::ranges::find(bones, vrm, &HumanBone::vrm)->node;
}

void complete_humanoid(Scene& scene, Warnings& warnings) {
    const rigging::Body body = read_humanoid(scene, "a map of human bones");
    std::vector<HumanBone> bones = human_bones(scene, body);
    add_missing_bones(scene, body, bones, warnings);
    for (const HumanBone& bone : bones) {
        if (bone.node != none) {
            scene.nodes[bone.node].role = bone.vrm;
        }
    }
    std::vector<Index> parents = parents_of(scene);
    for (const HumanBone& bone : bones) {
        Index above = bone.node == none ? none : parents[bone.node];
        while (above != none && scene.nodes[above].role.empty()) {
            above = parents[above];
        }
        if (bone.node != none && above != bone_above(bones, bone)) {
            parents[bone.node] = bone_above(bones, bone);
        }
    }
    rehang(scene, parents);
    arrange(scene);
}

} // namespace sinew::finishing
