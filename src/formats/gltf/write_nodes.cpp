// Nodes, with their instances and skins.
#include "formats/gltf/export.h"
#include "formats/gltf/further_scenes.h"
#include "platform/fail.h"

#include <algorithm>
#include <numeric>

namespace sinew::gltf {
namespace {

bool is_instance(const Node& node) {
    return node.kept.file && item_of(node.kept).list == List::instances;
}

/// Which nodes stand for instances, and are still as EXT_mesh_gpu_instancing can hold them: under one empty node, of
/// one mesh, with nothing that moves or refers to them.
std::vector<bool> foldable_nodes(const Scene& scene) {
    const std::vector<Node>& nodes = scene.nodes;
    std::vector<bool> in_use(nodes.size());
    for (const Node& node : nodes) {
        if (node.parent != none) {
            in_use[node.parent] = true;
        }
    }
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            in_use[track.node] = true;
        }
    }
    for (const Index joint : joint_nodes(scene)) {
        in_use[joint] = true;
    }
    std::vector<bool> foldable(nodes.size());
    std::map<Index, const Node*> firsts; // By parent.
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        if (is_instance(node) && !in_use[index] && node.mesh != none && node.skin == none && node.role.empty() &&
            node.parent != none && nodes[node.parent].mesh == none) {
            const Node& first = *firsts.try_emplace(node.parent, &node).first->second;
            foldable[index] = first.mesh == node.mesh && first.morph_weights == node.morph_weights;
        }
    }
    return foldable;
}

void write_mesh_use(Export& file, const Node& node, nlohmann::json& out) {
    if (node.mesh != none) {
        out["mesh"] = node.mesh;
    }
    if (node.skin != none) {
        out["skin"] = node.skin;
    }
    if (!node.morph_weights.empty()) {
        // Some importers read only the mesh's weights, so they go there first, and on a node that differs.
        nlohmann::json& shared = file.root["meshes"][node.mesh]["weights"];
        const nlohmann::json weights = node.morph_weights;
        (shared.is_null() || shared == weights ? shared : out["weights"]) = weights;
    }
}

glm::vec4 exact_rotation(const glm::quat& rotation) {
    const glm::quat q = glm::normalize(rotation);
    return glm::clamp(glm::vec4(q.x, q.y, q.z, q.w), -1.0F, 1.0F);
}

void write_instances(Export& file, std::span<const Node* const> instances, nlohmann::json& out) {
    write_mesh_use(file, *instances.front(), out);
    nlohmann::json& attributes = out["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    const auto put = [&](const char* name, const auto& part) {
        std::vector<decltype(part(Transform{}))> values(instances.size());
        std::ranges::transform(instances, values.begin(), part, &Node::local);
        if (attributes.empty() || std::ranges::count(values, part(Transform{})) < std::ssize(values)) {
            attributes[name] = file.buffer.add_floats(values, Use::keys);
        }
    };
    put("TRANSLATION", [](const Transform& local) { return local.translation; });
    put("ROTATION", [](const Transform& local) { return exact_rotation(local.rotation); });
    put("SCALE", [](const Transform& local) { return local.scale; });
    const Kept& kept = instances.front()->kept;
    for (const VertexAttribute& own : origin_of(kept)->instancing.at(item_of(kept).number)) {
        if (own.values.size() == instances.size() * own.width) {
            attributes[own.name] = file.buffer.add_floats(own.values, Use::keys, own.width);
        } else {
            file.carrier.drop("the instances' attribute " + own.name);
        }
    }
}

nlohmann::json write_node(Export& file, const Node& node) {
    nlohmann::json out = start_item(file, node);
    const Transform identity;
    if (node.local.translation != identity.translation) {
        out["translation"] = components(node.local.translation);
    }
    if (node.local.rotation != identity.rotation) {
        out["rotation"] = components(exact_rotation(node.local.rotation));
    }
    if (node.local.scale != identity.scale) {
        out["scale"] = components(node.local.scale);
    }
    write_mesh_use(file, node, out);
    return out;
}

/// glTF asks that a skin's joints have one root.
bool some_skin_spans_roots(const Scene& scene) {
    std::vector<Index> roots(scene.nodes.size());
    for (Index node = 0; node < std::ssize(roots); ++node) {
        roots[node] = scene.nodes[node].parent == none ? node : roots[scene.nodes[node].parent];
    }
    return std::ranges::any_of(scene.skins, [&](const Skin& skin) {
        return std::ranges::none_of(skin.joints, [&](Index joint) { return is_aside(scene, scene.nodes[joint]); }) &&
               std::ranges::any_of(skin.joints, [&](Index joint) { return roots[joint] != roots[skin.joints[0]]; });
    });
}

/// Whether the node with that number in the document is at or above each joint, as a skin's "skeleton" must be.
bool is_above_all(const Export& file, const Skin& skin, const nlohmann::json& number) {
    std::set<Index> below; // Those that are known to lead to it.
    return std::ranges::all_of(skin.joints, [&](Index node) {
        while (node != none && number != file.nodes[node] && below.insert(node).second) {
            node = file.scene.nodes[node].parent;
        }
        return node != none;
    });
}

void write_skin(Export& file, const Skin& skin) {
    std::vector<glm::mat4> matrices = skin.inverse_binds;
    for (glm::mat4& matrix : matrices) {
        matrix = to_matrix(to_affine(matrix)); // The last row must be exact.
    }
    nlohmann::json out = start_item(file, skin);
    if (out.contains("skeleton") && !is_above_all(file, skin, out["skeleton"])) {
        out.erase("skeleton"); // It is only a hint.
    }
    for (const Index joint : skin.joints) {
        out["joints"].push_back(file.nodes[joint]);
    }
    out["inverseBindMatrices"] = file.buffer.add_floats(matrices, Use::keys);
    file.root["skins"].push_back(std::move(out));
}

void write_scene(Export& file, std::vector<Index> roots) {
    Index top = none;
    if (some_skin_spans_roots(file.scene)) {
        top = static_cast<Index>(file.root["nodes"].size());
        file.root["nodes"].push_back({{"name", "Scene"}, {"children", roots}});
        roots = {top};
    }
    nlohmann::json& scene = file.root["scenes"][0];
    if (!file.scene.name.empty()) {
        scene["name"] = file.scene.name;
    }
    if (!roots.empty()) {
        scene["nodes"] = roots;
    }
    if (scene.empty()) {
        file.root.erase("scenes");
    } else {
        file.root["scene"] = 0;
    }
    write_further_scenes(file, top);
}

} // namespace

std::vector<Index> number_nodes(const Scene& scene) {
    std::vector<Index> order(scene.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    // An unknown extension may number nodes in ways that cannot be seen, so they go back to the file's order.
    if (const Origin* own = origin_of(scene.kept); own != nullptr && own->has_unknown_extension) {
        std::ranges::stable_sort(order, {}, [&](Index index) {
            const Node& node = scene.nodes[index];
            return origin_of(node.kept) == own && !is_instance(node) ? item_of(node.kept).number
                                                                     : std::numeric_limits<Index>::max();
        });
    }
    const std::vector<bool> foldable = foldable_nodes(scene);
    std::vector<Index> numbers(order.size());
    Index count = 0;
    for (const Index node : order) {
        numbers[node] = foldable[node] ? none : count++;
    }
    return numbers;
}

void write_nodes_and_skins(Export& file) {
    std::vector<Index> roots;
    std::map<Index, std::vector<const Node*>> instances; // By their parent's number.
    bool unfolded = false;
    for (std::size_t index = 0; index < file.nodes.size(); ++index) {
        const Node& node = file.scene.nodes[index];
        const Index number = file.nodes[index];
        if (number == none) {
            instances[file.nodes[node.parent]].push_back(&node);
            continue;
        }
        unfolded = unfolded || is_instance(node);
        nlohmann::json out = write_node(file, node);
        file.root["nodes"][number] = std::move(out);
        if (node.parent != none) {
            file.root["nodes"][file.nodes[node.parent]]["children"].push_back(number);
        } else if (!is_aside(file.scene, node)) {
            roots.push_back(number);
        }
    }
    for (const auto& [parent, nodes] : instances) {
        write_instances(file, nodes, file.root["nodes"][parent]);
    }
    if (unfolded) {
        warn(file.warnings, WarningKind::left_out,
             "EXT_mesh_gpu_instancing is left out where instances are skinned, animated or moved; each is a node");
    }
    write_scene(file, std::move(roots));
    for (const Skin& skin : file.scene.skins) {
        write_skin(file, skin);
    }
}

} // namespace sinew::gltf
