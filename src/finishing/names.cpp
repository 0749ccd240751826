// Joints' names: an engine's own, and those that only mark an end.
#include "finishing/names.h"

#include "finishing/hierarchy.h"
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

/// Mixamo and Unreal count every joint of the back and of the neck.
void count_joints(const Scene& scene, std::string_view part, Index first, Index last, JointNames family,
                  NewNames& names) {
    if (first == none || last == none || first == last || !hangs_from(scene, last, first)) {
        return;
    }
    std::vector<Index> nodes = nodes_between(scene, first, last);
    nodes.insert(nodes.begin(), first);
    nodes.push_back(last);
    for (std::size_t number = 0; number < nodes.size(); ++number) {
        names[nodes[number]] = numbered_name(part, number, family);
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

Index root_to_name(const Scene& scene, const Body& body) {
    const Index root = body.chains.empty() ? none : own_root(scene, body);
    return root == none && body.ground != none ? body.skeleton[body.ground].node : root;
}

NewNames new_names(const Scene& scene, const std::vector<HumanBone>& bones, Index root, JointNames family) {
    NewNames names;
    if (family == JointNames::mixamo || family == JointNames::unreal) {
        const Index head = node_of(bones, "head");
        count_joints(scene, "Spine", node_of(bones, "spine"), node_of(bones, "upperChest"), family, names);
        count_joints(scene, "Neck", node_of(bones, "neck"), head == none ? none : scene.nodes[head].parent, family,
                     names);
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
    if (root != none && family != JointNames::mixamo) {
        names.try_emplace(root, family == JointNames::godot || family == JointNames::sinew ? "Root" : "root");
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

void rename_joints(Workpiece& work, JointNames names, bool has_roles) {
    const std::vector<HumanBone> bones = has_roles ? stated_bones(work.scene) : human_bones(work.scene, work.body());
    const Index root = work.root != none ? work.root : root_to_name(work.scene, work.body());
    give_names(work.scene, new_names(work.scene, bones, root, names));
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
