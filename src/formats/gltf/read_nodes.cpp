#include "formats/gltf/import.h"
#include "platform/fail.h"

#include <algorithm>
#include <utility>

namespace sinew::gltf {
namespace {

/// The file's nodes as a forest, by their numbers in the file.
struct Forest {
    std::vector<Index> parents;
    std::vector<Index> order; ///< Parents first.
};

Forest read_forest(const JsonList& nodes) {
    Forest forest{std::vector<Index>(nodes.size(), none), {}};
    bool parents_first = true;
    for (Index node = 0; node < std::ssize(forest.parents); ++node) {
        for (const Json& reference : nodes[node]["children"].items()) {
            const Index child = reference.index(nodes.json());
            if (std::exchange(forest.parents[child], node) != none) {
                reference.fail(fmt::format("node {} already has a parent", child));
            }
            parents_first = parents_first && node < child;
        }
    }
    std::vector<Index> pending;
    for (auto node = static_cast<Index>(nodes.size()); node-- > 0;) {
        if (parents_first || forest.parents[node] == none) {
            pending.push_back(node);
        }
    }
    while (!pending.empty()) {
        forest.order.push_back(pending.back());
        pending.pop_back();
        const JsonList children(nodes[forest.order.back()]["children"]);
        for (std::size_t i = parents_first ? 0 : children.size(); i-- > 0;) {
            pending.push_back(children[i].index(nodes.json()));
        }
    }
    if (forest.order.size() != nodes.size()) {
        nodes.json().fail("some are their own ancestors");
    }
    return forest;
}

/// Which nodes are in the default scene. Without scenes, all are.
std::vector<bool> shown_nodes(const Import& file, const Forest& forest) {
    std::vector<bool> shown(forest.parents.size(), file.root["scenes"].size() == 0);
    for (const Json& node : default_scene(file.root)["nodes"].items()) {
        shown[node.index(file.list(List::nodes).json())] = true;
    }
    for (const Index node : forest.order) {
        shown[node] = shown[node] || (forest.parents[node] != none && shown[forest.parents[node]]);
    }
    return shown;
}

/// The shown nodes, the joints of their skins wherever those are, and the ancestors of both.
std::vector<bool> needed_nodes(const Import& file, const Forest& forest, const std::vector<bool>& shown) {
    std::vector<bool> needed = shown;
    std::set<Index> skins;
    for (const Index node : forest.order) {
        skins.insert(shown[node] ? file.list(List::nodes)[node]["skin"].optional_index(file.list(List::skins).json())
                                 : none);
    }
    skins.erase(none);
    for (const Index skin : skins) {
        for (const Json& joint : file.list(List::skins)[skin]["joints"].items()) {
            needed[joint.index(file.list(List::nodes).json())] = true;
        }
    }
    for (auto node = forest.order.rbegin(); node != forest.order.rend(); ++node) {
        if (needed[*node] && forest.parents[*node] != none) {
            needed[forest.parents[*node]] = true;
        }
    }
    return needed;
}

/// The nodes of the trees in which none is needed.
std::vector<bool> aside_nodes(const Forest& forest, const std::vector<bool>& needed) {
    std::vector<bool> aside(needed.size());
    for (const Index node : forest.order) {
        aside[node] = forest.parents[node] == none ? !needed[node] : aside[forest.parents[node]];
    }
    return aside;
}

Transform read_transform(Import& file, const Json& spec) {
    if (const Json numbers = spec["matrix"]) {
        std::array<float, 16> m{};
        numbers.numbers(m);
        const glm::mat4 matrix(m[0], m[1], m[2], 0, m[4], m[5], m[6], 0, m[8], m[9], m[10], 0, m[12], m[13], m[14], 1);
        const Transform split = to_transform(matrix);
        const glm::mat4 rebuilt = to_matrix(split);
        for (int axis = 0; axis < 3; ++axis) {
            if (glm::length(rebuilt[axis] - matrix[axis]) > 1e-3F * glm::length(matrix[axis])) {
                file.warn(numbers, WarningKind::left_out, "a matrix's shear is left out");
            }
        }
        return split;
    }
    Transform local;
    std::array<float, 4> q{0, 0, 0, 1};
    spec["translation"].numbers({&local.translation.x, 3});
    spec["rotation"].numbers(q);
    spec["scale"].numbers({&local.scale.x, 3});
    local.rotation = glm::normalize(glm::dquat(q[3], q[0], q[1], q[2]));
    return local;
}

/// Returns the scene's number for each of the file's skins.
std::vector<Index> read_skins(Import& file) {
    std::vector<Index> numbers;
    for (const Json& spec : file.root["skins"].items()) {
        Skin skin{.name = std::string(spec["name"].text())};
        for (const Json& joint : spec["joints"].items()) {
            skin.joints.push_back(file.nodes[joint.index(file.list(List::nodes).json())]);
        }
        skin.kept = file.keep(List::skins, numbers.size(),
                              file.rest_of(spec, {"name", "joints", "inverseBindMatrices"}), skin.name);
        const Json matrices = spec["inverseBindMatrices"];
        skin.inverse_binds = file.accessors.values<glm::mat4>(matrices);
        if (matrices && skin.inverse_binds.size() < skin.joints.size()) {
            matrices.fail(fmt::format("has {} matrices for {} joints", skin.inverse_binds.size(), skin.joints.size()));
        }
        skin.inverse_binds.resize(skin.joints.size(), glm::mat4(1.0F));
        const bool in_scene = !skin.joints.empty() && std::ranges::count(skin.joints, none) == 0;
        numbers.push_back(in_scene ? static_cast<Index>(file.scene.skins.size()) : none);
        if (in_scene) {
            file.scene.skins.push_back(std::move(skin));
        }
    }
    return numbers;
}

void attach_mesh(Import& file, const Json& spec, Node& node, const std::vector<Index>& skins) {
    const Index source = spec["mesh"].optional_index(file.list(List::meshes).json());
    node.mesh = source == none ? none : file.meshes[source];
    if (node.mesh == none) {
        return;
    }
    Mesh& mesh = file.scene.meshes[node.mesh];
    file.buffers.reserve(spec, static_cast<double>((mesh.morph_names.size() + mesh.primitives.size()) * sizeof(float)));
    const Json weights = spec["weights"] ? spec["weights"] : file.list(List::meshes)[source]["weights"];
    file.buffers.reserve(spec, static_cast<double>(weights.size() * sizeof(float)));
    weights.numbers(node.morph_weights = std::vector<float>(weights.size()));
    node.morph_weights.resize(mesh.morph_names.size());

    const auto is_bare = [](const Primitive& primitive) { return primitive.influences.empty(); };
    if (!spec["skin"] || std::ranges::all_of(mesh.primitives, is_bare)) {
        return;
    }
    node.skin = skins[spec["skin"].index(file.list(List::skins).json())];
    for (Primitive& primitive : mesh.primitives) {
        if (is_bare(primitive)) {
            file.warn(spec, WarningKind::repaired,
                      "a skinned primitive without weights follows the skin's first joint");
            primitive.influences.assign(primitive.positions.size(), {.weights = {1, 0, 0, 0}});
        }
    }
}

} // namespace

Json default_scene(const Json& root) {
    const auto [scenes, chosen] = root.pick("scenes", "scene");
    return scenes.size() == 0 ? Json() : scenes.at(chosen ? chosen.index(scenes) : 0);
}

void read_nodes_and_skins(Import& file) {
    const JsonList& specs = file.list(List::nodes);
    const Forest forest = read_forest(specs);
    const std::vector<bool> shown = shown_nodes(file, forest);
    const std::vector<bool> needed = needed_nodes(file, forest, shown);
    const std::vector<bool> aside = aside_nodes(forest, needed);
    std::vector<Node>& nodes = file.scene.nodes;
    file.nodes.assign(specs.size(), none);
    for (const Index source : forest.order) {
        const Json spec = specs[source];
        if (!shown[source] && !aside[source] && (!needed[source] || spec["mesh"])) {
            file.warn(spec, WarningKind::left_out, "what hangs on a skeleton outside the default scene is left out");
        }
        if (!needed[source] && !aside[source]) {
            continue;
        }
        file.aside.push_back(aside[source]);
        const Index parent = forest.parents[source];
        file.nodes[source] = static_cast<Index>(nodes.size());
        nodes.push_back({.name = std::string(spec["name"].text()),
                         .parent = parent == none ? none : file.nodes[parent],
                         .local = read_transform(file, spec)});
        std::string rest = file.rest_of(
            spec, {"name", "children", "translation", "rotation", "scale", "matrix", "mesh", "skin", "weights"});
        nodes.back().kept = file.keep(List::nodes, source, std::move(rest), nodes.back().name);
    }
    const std::vector<Index> skins = read_skins(file);
    for (const Index source : forest.order) {
        if (shown[source] || aside[source]) {
            attach_mesh(file, specs[source], nodes[file.nodes[source]], skins);
        }
    }
    // A library of meshes, with no nodes, is still something to look at.
    for (Index mesh = 0; specs.size() == 0 && mesh < std::ssize(file.scene.meshes); ++mesh) {
        const Mesh& source = file.scene.meshes[mesh];
        nodes.push_back(
            {.name = source.name, .mesh = mesh, .morph_weights = std::vector<float>(source.morph_names.size())});
        file.aside.push_back(false);
    }
}

} // namespace sinew::gltf
