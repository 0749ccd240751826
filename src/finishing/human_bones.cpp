#include "finishing/human_bones.h"

#include "body/frames.h"
#include "body/labelling.h"
#include "body/orientation.h"
#include "body/reading.h"
#include "finishing/hierarchy.h"
#include "finishing/skins.h"
#include "finishing/standard_skeleton.h"
#include "finishing/tuning.h"
#include "formats/gltf/avatar.h"
#include "platform/fail.h"
#include "platform/unicode.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

#include <cctype>
#include <unordered_map>

namespace sinew::finishing {
namespace {

/// From VRM 1.0's humanoid.md, Mixamo's exports, and Unreal's mannequin.
std::vector<HumanBone> bone_table() {
    std::vector<HumanBone> bones{{"hips", "Hips", "pelvis", "", Need::required},
                                 {"spine", "Spine", "spine_01", "hips", Need::required},
                                 {"chest", "Spine1", "spine_02", "spine"},
                                 {"upperChest", "Spine2", "spine_03", "chest"},
                                 {"neck", "Neck", "neck_01", "upperChest", Need::expected},
                                 {"head", "Head", "head", "neck", Need::required},
                                 {"jaw", "Jaw", "jaw", "head"}};
    for (const auto& [vrm, mixamo, unreal] :
         {std::array<std::string, 3>{"left", "Left", "_l"}, {"right", "Right", "_r"}}) {
        bones.insert(bones.end(),
                     {{vrm + "Eye", mixamo + "Eye", "eye" + unreal, "head"},
                      {vrm + "UpperLeg", mixamo + "UpLeg", "thigh" + unreal, "hips", Need::required},
                      {vrm + "LowerLeg", mixamo + "Leg", "calf" + unreal, vrm + "UpperLeg", Need::required},
                      {vrm + "Foot", mixamo + "Foot", "foot" + unreal, vrm + "LowerLeg", Need::required},
                      {vrm + "Toes", mixamo + "ToeBase", "ball" + unreal, vrm + "Foot"},
                      {vrm + "Shoulder", mixamo + "Shoulder", "clavicle" + unreal, "upperChest", Need::expected},
                      {vrm + "UpperArm", mixamo + "Arm", "upperarm" + unreal, vrm + "Shoulder", Need::required},
                      {vrm + "LowerArm", mixamo + "ForeArm", "lowerarm" + unreal, vrm + "UpperArm", Need::required},
                      {vrm + "Hand", mixamo + "Hand", "hand" + unreal, vrm + "LowerArm", Need::required}});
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

Index eye_of(const Body& body, BodySide side) {
    const Chain* eye = body.find(ChainKind::eye, side);
    return eye != nullptr ? eye->joints[0] : none;
}

/// Whether the skeleton starts at the chest, and hangs the pelvis from that.
bool starts_at_chest(const Body& body) {
    const Frame rest = rest_frame(body);
    const auto is_low = [&](Index joint) {
        const glm::vec3 place = body.skeleton.at(joint);
        return glm::distance(place, middle(body, rest, ChainKind::leg)) <
               glm::distance(place, middle(body, rest, ChainKind::arm));
    };
    return body.pelvis() != body.root && !is_low(body.root) && is_low(body.pelvis());
}

/// A body's roles under Mixamo's names. Of a longer back, the first, the middle and the last joint count.
std::vector<Role> mixamo_roles(const Body& body) {
    std::vector<Role> roles = sinew::roles(body);
    const auto joint_of = [&](std::string_view name) -> Index& {
        return std::ranges::find(roles, name, &Role::name)->joint;
    };
    Joints back = joint_of("Spine") == none ? Joints() : path(body.skeleton, joint_of("Spine"), joint_of("Chest"));
    if (starts_at_chest(body)) {
        back.assign(body.trunk().joints.begin() + 1, body.trunk().joints.end());
        joint_of("Hips") = body.pelvis();
        joint_of("Spine") = back.empty() ? none : back.front();
    }
    roles.insert(roles.end(), {{"Spine1", back.size() > 1 ? back[back.size() / 2] : none},
                               {"Spine2", back.size() > 2 ? back.back() : none},
                               {"LeftEye", eye_of(body, BodySide::left)},
                               {"RightEye", eye_of(body, BodySide::right)}});
    return roles;
}

/// Whether its head lies ahead of its hips more than above them, and no name says that it has arms. So a fish or a
/// spider may be read, with a pair of fins or legs for arms.
bool holds_its_head_level(const Body& body) {
    const Chain* head = body.find(ChainKind::head);
    const Chain* arm = body.find(ChainKind::arm, BodySide::left);
    if (head == nullptr || arm == nullptr || named_kind(body.skeleton, arm->joints) == ChainKind::arm) {
        return false;
    }
    const glm::vec3 back = body.skeleton.at(head->joints[0]) - middle(body, rest_frame(body), ChainKind::leg);
    return angle_between(back, upward) > tuning::place::steepest_lean;
}

bool stands_erect(const Body& body) {
    return body.upright && !trails_its_legs(body) && !holds_its_head_level(body);
}

std::string what_it_lacks(const Body& body) {
    if (body.chains.empty()) {
        return "it has no skeleton; rig it first";
    }
    const std::size_t legs = body.all(ChainKind::leg).size();
    const std::size_t arms = body.all(ChainKind::arm).size();
    const auto count = [](std::size_t number, std::string_view limb) {
        return fmt::format("{} {}{}", number == 0 ? "no" : std::to_string(number), limb, number == 1 ? "" : "s");
    };
    return fmt::format("this body has {} and {}{}", count(legs, "leg"), count(arms, "arm"),
                       stands_erect(body) || legs != 2 ? "" : ", and does not stand upright");
}

using NodesByName = std::unordered_map<std::string_view, Index>;

/// Names say nothing sure of a body that lies or goes on all fours, nor of a mirrored one, which keeps its names.
bool stands_as_named(const Scene& scene, const std::vector<HumanBone>& bones) {
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    const auto between = [&](std::string_view from, std::string_view to) {
        return translation(model[node_of(bones, to)]) - translation(model[node_of(bones, from)]);
    };
    const glm::vec3 ahead = glm::cross(between("rightUpperLeg", "leftUpperLeg"), upward);
    const bool has_toes = node_of(bones, "leftToes") != none && node_of(bones, "rightToes") != none;
    return angle_between(between("hips", "head"), upward) < tuning::place::steepest_lean &&
           (has_toes ? glm::dot(between("leftFoot", "leftToes") + between("rightFoot", "rightToes"), ahead) >= 0
                     : glm::determinant(glm::mat3(to_matrix(model[bones.front().node]))) > 0);
}

/// Mixamo and Unreal number each joint of the back. Of those that carry the arms, the middle and the last one count.
void find_numbered_back(const Scene& scene, const NodesByName& nodes, JointNames family,
                        std::vector<HumanBone>& bones) {
    std::vector<Index> back{node_of(bones, "spine")};
    for (auto next = nodes.find(numbered_name("Spine", 1, family));
         next != nodes.end() && hangs_from(scene, next->second, back.back()) &&
         hangs_from(scene, node_of(bones, "leftUpperArm"), next->second);
         next = nodes.find(numbered_name("Spine", back.size(), family))) {
        back.push_back(next->second);
    }
    if (back.size() > 1) {
        std::ranges::find(bones, "chest", &HumanBone::vrm)->node = back[back.size() / 2];
    }
    if (back.size() > 2) {
        std::ranges::find(bones, "upperChest", &HumanBone::vrm)->node = back.back();
    }
}

/// Gives the bones the nodes with their names in `family`. Returns whether all that are required are there, in order.
bool find_by_names(const Scene& scene, const NodesByName& nodes, JointNames family, std::vector<HumanBone>& bones) {
    const bool counts_back = family == JointNames::mixamo || family == JointNames::unreal;
    for (HumanBone& bone : bones) {
        const auto named = nodes.find(bone_name(bone, family));
        const Index above = bone_above(bones, bone);
        const bool fits = named != nodes.end() && hangs_from(scene, named->second, above) &&
                          !(counts_back && (bone.vrm == "chest" || bone.vrm == "upperChest"));
        // A finger whose first bone has no name may be counted in another way.
        const bool is_stray = bone.need == Need::optional && bone.mixamo.find("Hand") != std::string::npos &&
                              node_of(bones, bone.parent) == none;
        bone.node = fits && !is_stray ? named->second : none;
        if (bone.node == none && bone.need == Need::required) {
            return false;
        }
    }
    if (counts_back) {
        find_numbered_back(scene, nodes, family, bones);
    }
    // Many rigs have Sinew's names with another meaning, so these count only on a skeleton that was finished.
    return stands_as_named(scene, bones) && (family != JointNames::sinew || has_standard_axes(scene, bones));
}

std::vector<std::pair<std::string, Index>> roles_to_read_by(const Scene& scene) {
    std::vector<std::pair<std::string, Index>> roles;
    for (const HumanBone& bone : stated_bones(scene)) {
        if (bone.node != none && bone.parent != "head") {
            const bool is_chest = bone.vrm == "chest" || bone.vrm == "upperChest"; // The later one counts.
            roles.emplace_back(is_chest ? "Chest" : bone.mixamo, bone.node);
        }
    }
    return roles;
}

/// A weightless node that an earlier finishing added as this bone, which reading takes for a helper.
Index added_before(const Scene& scene, const std::vector<bool>& has_surface, const HumanBone& bone, Index above) {
    for (Index node = above + 1; above != none && node < std::ssize(scene.nodes); ++node) {
        const std::string& name = scene.nodes[node].name;
        if (!has_surface[node] && (name == bone.mixamo || name == bone.mixamo + "_2") &&
            hangs_from(scene, node, above)) {
            return node;
        }
    }
    return none;
}

} // namespace

std::string bone_name(const HumanBone& bone, JointNames family) {
    switch (family) {
    case JointNames::mixamo: return std::string(mixamo_prefix) + bone.mixamo;
    case JointNames::unreal: return bone.unreal;
    case JointNames::godot: return static_cast<char>(std::toupper(bone.vrm[0])) + bone.vrm.substr(1);
    case JointNames::sinew: return bone.mixamo;
    case JointNames::vrm: break;
    }
    return bone.vrm;
}

std::string numbered_name(std::string_view part, std::size_t number, JointNames family) {
    if (family == JointNames::unreal) {
        return fmt::format("{}_{:02}", lower_case(std::string(part)), number + 1);
    }
    return fmt::format("{}{}{}", mixamo_prefix, part, number == 0 ? "" : std::to_string(number));
}

std::vector<HumanBone> stated_bones(const Scene& scene) {
    static const std::vector<HumanBone> table = bone_table();
    const bool has_roles = std::ranges::count(scene.nodes, "hips", &Node::role) > 0;
    NodesByName nodes;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        nodes.try_emplace(has_roles ? scene.nodes[node].role : scene.nodes[node].name, node);
    }
    std::vector<HumanBone> bones = table;
    if (has_roles) {
        for (HumanBone& bone : bones) {
            bone.node = nodes.contains(bone.vrm) ? nodes[bone.vrm] : none;
        }
        return bones;
    }
    for (const JointNames family :
         {JointNames::godot, JointNames::vrm, JointNames::unreal, JointNames::mixamo, JointNames::sinew}) {
        if (find_by_names(scene, nodes, family, bones)) {
            return bones;
        }
        bones = table;
    }
    return bones;
}

Body read_character(const Scene& scene, std::span<const Affine> model) {
    return read_body(scene, {.model = model, .roles = roles_to_read_by(scene)});
}

const Body& stated_body(const Character& character) {
    struct Stated {
        std::optional<Body> body; ///< None where the scene states nothing.
    };
    const Stated& stated = character.cached(+[](const Character& of) {
        return roles_to_read_by(of.scene()).empty() ? Stated{} : Stated{read_character(of.scene())};
    });
    return stated.body ? *stated.body : character.body();
}

bool trails_its_legs(const Body& body) {
    const Chain* tail = body.find(ChainKind::tail);
    const Chain* leg = body.find(ChainKind::leg, BodySide::left);
    return body.upright && body.skeleton.has_flesh && !body.stands_in_scene && tail != nullptr && leg != nullptr &&
           body.skeleton.between(tail->tip, leg->tip).y > tuning::place::trailing * body.height;
}

bool is_humanoid(const Body& body) {
    return !body.chains.empty() && is_biped(body) && stands_erect(body) &&
           body.find(ChainKind::arm, BodySide::left) != nullptr &&
           body.find(ChainKind::arm, BodySide::right) != nullptr;
}

void require_humanoid(const Body& body, std::string_view purpose) {
    if (!is_humanoid(body)) {
        fail(ErrorKind::failed, "{} needs a humanoid, but {}", purpose, what_it_lacks(body));
    }
}

std::vector<HumanBone> human_bones(const Scene& scene, const Body& body) {
    std::vector<HumanBone> bones = stated_bones(scene);
    const bool is_avatar = !gltf::vrm_extension(scene).empty() && bones.front().node != none;
    if (is_avatar || !is_humanoid(body) || has_standard_axes(scene, bones)) {
        return bones;
    }
    const std::vector<Role> roles = mixamo_roles(body);
    const std::vector<bool> has_surface = bones.front().node == none ? nodes_with_surface(scene) : std::vector<bool>();
    for (HumanBone& bone : bones) {
        const auto role = std::ranges::find(roles, bone.mixamo, &Role::name);
        Index found = has_surface.empty() || scene.meshes.empty() || bone.need == Need::optional
                          ? none
                          : added_before(scene, has_surface, bone, bone_above(bones, bone));
        if (found == none && role != roles.end() && role->joint != none) {
            found = body.skeleton[role->joint].node;
        }
        const bool is_orphan = bone.vrm == "upperChest" && node_of(bones, "chest") == none;
        if (bone.node == none && !is_orphan && std::ranges::count(bones, found, &HumanBone::node) == 0) {
            bone.node = found;
        }
    }
    return bones;
}

Index node_of(const std::vector<HumanBone>& bones, std::string_view vrm) {
    return std::ranges::find(bones, vrm, &HumanBone::vrm)->node;
}

Index bone_above(const std::vector<HumanBone>& bones, const HumanBone& bone) {
    if (bone.parent.empty()) {
        return none;
    }
    const HumanBone& parent = *std::ranges::find(bones, bone.parent, &HumanBone::vrm);
    return parent.node != none ? parent.node : bone_above(bones, parent);
}

} // namespace sinew::finishing
