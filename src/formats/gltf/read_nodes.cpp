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

Forest read_forest(const Json& nodes) {
    Forest forest{std::vector<Index>(nodes.size(), none), {}};
    bool parents_first = true;
    for (Index node = 0; node < std::ssize(forest.parents); ++node) {
        for (const Json& reference : nodes.at(node)["children"].items()) {
            const Index child = reference.index(nodes);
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
        const Json children = nodes.at(forest.order.back())["children"];
        for (std::size_t i = parents_first ? 0 : children.size(); i-- > 0;) {
            pending.push_back(children.at(i).index(nodes));
        }
    }
    if (forest.order.size() != nodes.size()) {
        nodes.fail("some are their own ancestors");
    }
    return forest;
}

/// Which nodes are in the default scene. Without scenes, all are.
std::vector<bool> shown_nodes(const Json& root, const Forest& forest) {
    const Json scenes = root["scenes"];
    std::vector<bool> shown(forest.parents.size(), scenes.size() == 0);
    if (scenes.size() > 0) {
        for (const Json& node : scenes.at(root["scene"] ? root["scene"].index(scenes) : 0)["nodes"].items()) {
            shown[node.index(root["nodes"])] = true;
        }
    }
    for (const Index node : forest.order) {
        shown[node] = shown[node] || (forest.parents[node] != none && shown[forest.parents[node]]);
    }
    return shown;
}

/// The shown nodes, the joints of their skins wherever those are, and the ancestors of both.
std::vector<bool> needed_nodes(const Json& root, const Forest& forest, const std::vector<bool>& shown) {
    std::vector<bool> needed = shown;
    std::set<Index> skins;
    for (const Index node : forest.order) {
        skins.insert(shown[node] ? root["nodes"].at(node)["skin"].optional_index(root["skins"]) : none);
    }
    skins.erase(none);
    for (const Index skin : skins) {
        for (const Json& joint : root["skins"].at(skin)["joints"].items()) {
            needed[joint.index(root["nodes"])] = true;
        }
    }
    for (auto node = forest.order.rbegin(); node != forest.order.rend(); ++node) {
        if (needed[*node] && forest.parents[*node] != none) {
            needed[forest.parents[*node]] = true;
        }
    }
    return needed;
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
                file.warn(numbers, "a matrix's shear is left out");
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
            skin.joints.push_back(file.nodes[joint.index(file.root["nodes"])]);
        }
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
    const Index source = spec["mesh"].optional_index(file.root["meshes"]);
    node.mesh = source == none ? none : file.meshes[source];
    if (node.mesh == none) {
        return;
    }
    Mesh& mesh = file.scene.meshes[node.mesh];
    file.buffers.reserve(spec, static_cast<double>((mesh.morph_names.size() + mesh.primitives.size()) * sizeof(float)));
    node.morph_weights.resize(mesh.morph_names.size());
    const Json weights = spec["weights"] ? spec["weights"] : file.root["meshes"].at(source)["weights"];
    for (std::size_t i = 0; i < std::min(weights.size(), node.morph_weights.size()); ++i) {
        node.morph_weights[i] = weights.at(i).number(0);
    }

    const auto is_bare = [](const Primitive& primitive) { return primitive.influences.empty(); };
    if (!spec["skin"] || std::ranges::all_of(mesh.primitives, is_bare)) {
        return;
    }
    node.skin = skins[spec["skin"].index(file.root["skins"])];
    for (Primitive& primitive : mesh.primitives) {
        if (is_bare(primitive)) {
            file.warn(spec, "a skinned primitive without weights follows the skin's first joint");
            primitive.influences.assign(primitive.positions.size(), {.weights = {1, 0, 0, 0}});
        }
    }
}

} // namespace

void read_nodes_and_skins(Import& file) {
    const Json specs = file.root["nodes"];
    const Forest forest = read_forest(specs);
    const std::vector<bool> shown = shown_nodes(file.root, forest);
    const std::vector<bool> needed = needed_nodes(file.root, forest, shown);
    std::vector<Node>& nodes = file.scene.nodes;
    file.nodes.assign(specs.size(), none);
    for (const Index source : forest.order) {
        const Json spec = specs.at(source);
        if (!needed[source]) {
            file.warn(file.root, "nodes outside its default scene are left out");
            continue;
        }
        const Index parent = forest.parents[source];
        file.nodes[source] = static_cast<Index>(nodes.size());
        nodes.push_back({.name = std::string(spec["name"].text()),
                         .parent = parent == none ? none : file.nodes[parent],
                         .local = read_transform(file, spec)});
    }
    const std::vector<Index> skins = read_skins(file);
    for (const Index source : forest.order) {
        if (shown[source]) {
            attach_mesh(file, specs.at(source), nodes[file.nodes[source]], skins);
        }
    }
    // A library of meshes, with no nodes, is still something to look at.
    for (Index mesh = 0; specs.size() == 0 && mesh < std::ssize(file.scene.meshes); ++mesh) {
        const Mesh& source = file.scene.meshes[mesh];
        nodes.push_back(
            {.name = source.name, .mesh = mesh, .morph_weights = std::vector<float>(source.morph_names.size())});
    }
}

} // namespace sinew::gltf
