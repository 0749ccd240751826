// Joints' names: an engine's own, and those that only mark an end.
#include "finishing/names.h"

#include "finishing/human_bones.h"
#include "finishing/skins.h"
#include "finishing/steps.h"
#include "formats/gltf/avatar.h"
#include "platform/unicode.h"
#include "scene/kept_file.h"

#include <fmt/format.h>

#include <cctype>

namespace sinew::finishing {
namespace {

/// Whether the node is named as the end of a part of the body, or of its parent. "SwordTip" on a hand is a socket.
bool is_named_as_end(const Scene& scene, const Node& node) {
    const JointName meaning = read_joint_name(node.name);
    if (!meaning.end || node.parent == none || node.mesh != none || !node.role.empty()) {
        return false;
    }
    std::vector<std::string> known = words_of(scene.nodes[node.parent].name);
    known.emplace_back("top");
    const auto adds_nothing = [&](const std::string& word) {
        const JointName own = read_joint_name(word);
        return std::ranges::count(known, word) > 0 || own.end || own.side != BodySide::middle ||
               (own.part != Part::unknown && own.part < Part::loose);
    };
    return std::ranges::all_of(words_of(node.name.substr(node.name.find_last_of(":|") + 1)), adds_nothing);
}

/// Mixamo and Unreal count every joint of the back and of the neck.
void count_joints(const Body& body, Index first, Index last, JointNames family, NewNames& names) {
    const Skeleton& skeleton = body.skeleton;
    if (first == none || last == none || body.chains.empty()) {
        return;
    }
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

NewNames new_names(const Scene& scene, const Body& body, JointNames family) {
    const std::vector<HumanBone> bones = human_bones(scene, body);
    NewNames names;
    if (family == JointNames::mixamo || family == JointNames::unreal) {
        const Index upper_chest = node_of(bones, "upperChest");
        const Chain* neck = body.find(ChainKind::neck);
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
        if (bone != names.end() && is_named_as_end(scene, scene.nodes[node])) {
            names.try_emplace(node, end_name(bone->second, family));
        }
    }
    Index root = body.chains.empty() ? none : own_root(scene, body);
    root = root == none && body.ground != none ? body.skeleton[body.ground].node : root;
    if (root != none && family != JointNames::mixamo) {
        names.try_emplace(root, family == JointNames::godot ? "Root" : "root");
    }
    return names;
}

} // namespace

NameBook::NameBook(const Scene& scene) {
    for (const Node& node : scene.nodes) {
        take(node.name);
    }
}

bool NameBook::has(const std::string& name) const {
    return last_numbers_.contains(lower_case(name));
}

void NameBook::take(const std::string& name) {
    last_numbers_.try_emplace(lower_case(name), 1);
}

std::string NameBook::claim(const std::string& wanted) {
    std::string name = wanted;
    while (has(name)) {
        name = fmt::format("{}_{}", wanted, ++last_numbers_[lower_case(wanted)]);
    }
    take(name);
    return name;
}

void give_names(Scene& scene, const NewNames& names) {
    NameBook given;
    for (const auto& [node, name] : names) {
        scene.nodes[node].name = given.claim(name);
    }
    NameBook all(scene);
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (std::string& name = scene.nodes[node].name; given.has(name) && !names.contains(node)) {
            name = all.claim(name);
        }
    }
}

void rename_joints(Workpiece& work, JointNames names) {
    give_names(work.scene, new_names(work.scene, work.body(), names));
    work.changed();
}

void drop_ends(Workpiece& work) {
    const Scene& scene = work.scene;
    std::vector<bool> needed = nodes_with_surface(scene);
    const std::vector<bool> referenced = gltf::referenced_nodes(scene);
    std::vector<bool> dropped(needed.size(), false);
    for (std::size_t i = needed.size(); i-- > 0;) {
        const Node& node = scene.nodes[i];
        dropped[i] = !needed[i] && !referenced[i] && kept_text(node.kept).empty() && is_named_as_end(scene, node);
        if (!dropped[i] && node.parent != none) {
            needed[node.parent] = true;
        }
    }
    if (std::ranges::count(dropped, true) > 0) {
        work.arrange(dropped);
    }
}

} // namespace sinew::finishing
