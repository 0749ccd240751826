// Joints' names: an engine's own, and those that only mark an end.
#include "finishing/hierarchy.h"
#include "finishing/humanoid.h"
#include "finishing/skins.h"
#include "finishing/steps.h"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <utility>

namespace sinew::finishing {
namespace {

using NewNames = std::map<Index, std::string>;

constexpr std::string_view mixamo_prefix = "mixamorig:";

std::string bone_name(const HumanBone& bone, JointNames family) {
    switch (family) {
    case JointNames::mixamo: return std::string(mixamo_prefix) + bone.mixamo;
    case JointNames::unreal: return bone.unreal;
    case JointNames::godot: return static_cast<char>(std::toupper(bone.vrm[0])) + bone.vrm.substr(1);
    case JointNames::vrm: break;
    }
    return bone.vrm;
}

/// Mixamo and Unreal count every joint of the back and of the neck.
void count_joints(const rigging::Body& body, Index first, Index last, JointNames family, NewNames& names) {
    if (first == none || last == none) {
        return;
    }
    const rigging::Skeleton& skeleton = body.skeleton;
    const bool is_neck = skeleton.joint_of_node[last] != none && body.chain_of[skeleton.joint_of_node[last]] != 0;
    int number = 0;
    for (const Index joint : path(skeleton, skeleton.joint_of_node[first], skeleton.joint_of_node[last])) {
        names[skeleton[joint].node] = family == JointNames::unreal
                                          ? fmt::format("{}_{:02}", is_neck ? "neck" : "spine", number + 1)
                                          : fmt::format("{}{}{}", mixamo_prefix, is_neck ? "Neck" : "Spine",
                                                        number == 0 ? "" : std::to_string(number));
        ++number;
    }
}

std::string end_name(const std::string& bone, JointNames family) {
    if (family != JointNames::mixamo) {
        return bone + (family == JointNames::unreal ? "_end" : "_End");
    }
    if (bone.ends_with("ToeBase")) {
        return bone.substr(0, bone.rfind("Base")) + "_End";
    }
    const bool is_finger = bone.find("Hand") != std::string::npos && std::isdigit(bone.back()) != 0;
    return is_finger ? bone.substr(0, bone.size() - 1) + static_cast<char>(bone.back() + 1)
                     : bone + (bone.ends_with("Head") ? "Top_End" : "_End");
}

NewNames new_names(const Scene& scene, const rigging::Body& body, JointNames family) {
    const std::vector<HumanBone> bones = human_bones(scene, body);
    NewNames names;
    if (family == JointNames::mixamo || family == JointNames::unreal) {
        const Index upper_chest = node_of(bones, "upperChest");
        const rigging::Chain* neck = body.find(ChainKind::neck);
        count_joints(body, node_of(bones, "spine"), upper_chest, family, names);
        count_joints(body, node_of(bones, "neck"), neck != nullptr ? body.skeleton[neck->joints.back()].node : none,
                     family, names);
    }
    for (const HumanBone& bone : bones) {
        if (bone.node != none) {
            names.try_emplace(bone.node, bone_name(bone, family));
        }
    }
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const auto bone = names.find(scene.nodes[node].parent);
        if (bone != names.end() && rigging::read_joint_name(scene.nodes[node].name).end) {
            names.try_emplace(node, end_name(bone->second, family));
        }
    }
    if (body.ground != none && family != JointNames::mixamo) {
        names.try_emplace(body.skeleton[body.ground].node, family == JointNames::godot ? "Root" : "root");
    }
    return names;
}

} // namespace

void rename_joints(Scene& scene, JointNames names) {
    const NewNames wanted = new_names(scene, read_humanoid(scene, "a family of joint names"), names);
    std::vector<std::string> old_names;
    old_names.reserve(scene.nodes.size());
    for (Node& node : scene.nodes) {
        old_names.push_back(std::exchange(node.name, {}));
    }
    for (const auto& [node, name] : wanted) {
        scene.nodes[node].name = unused_name(scene, name);
    }
    // Engines find a joint by its name, so any other node that has one of the new names gives it up.
    for (Index node = 0; node < std::ssize(old_names); ++node) {
        if (!wanted.contains(node) && !old_names[node].empty()) {
            scene.nodes[node].name = unused_name(scene, old_names[node]);
        }
    }
}

void drop_ends(Scene& scene) {
    std::vector<bool> needed = nodes_with_surface(scene);
    std::vector<bool> dropped(needed.size(), false);
    for (std::size_t i = needed.size(); i-- > 0;) {
        const Node& node = scene.nodes[i];
        dropped[i] = !needed[i] && node.parent != none && node.role.empty() && rigging::read_joint_name(node.name).end;
        if (!dropped[i] && node.parent != none) {
            needed[node.parent] = true;
        }
    }
    arrange(scene, dropped);
}

} // namespace sinew::finishing
