// Splitting skins for engines with a small palette.
#include "platform/fail.h"

#include <sinew/skinning.h>

#include <algorithm>

namespace sinew {
namespace {

Index add_skin_part(Scene& scene, Index whole, std::span<const std::uint16_t> joints) {
    Skin part{.name = scene.skins[whole].name, .kept = scene.skins[whole].kept};
    for (const std::uint16_t joint : joints) {
        part.joints.push_back(scene.skins[whole].joints[joint]);
        part.inverse_binds.push_back(scene.skins[whole].inverse_binds[joint]);
    }
    scene.skins.push_back(std::move(part));
    return static_cast<Index>(scene.skins.size() - 1);
}

/// Adds a node like `original`, whose morph targets move as its do.
Index add_twin_node(Scene& scene, Index original, int number) {
    const auto twin = static_cast<Index>(scene.nodes.size());
    Node node = scene.nodes[original];
    node.name += fmt::format(".part{}", number);
    node.role.clear();
    scene.nodes.push_back(std::move(node));
    for (Clip& clip : scene.clips) {
        const auto morphs = std::ranges::find_if(clip.tracks, [original](const Track& track) {
            return track.node == original && track.property == Property::morph_weights;
        });
        if (morphs != clip.tracks.end()) {
            clip.tracks.push_back(Track(*morphs));
            clip.tracks.back().node = twin;
        }
    }
    return twin;
}

float split_instance(Scene& scene, Index node, int max_joints) {
    const Index mesh = scene.nodes[node].mesh;
    const Index skin = scene.nodes[node].skin;
    Partition parts = partition(scene.meshes[mesh], max_joints);
    int count = 0;
    for (std::size_t i = 0; i < parts.batches.size(); ++i) {
        Batch& batch = parts.batches[i];
        if (i == 0 || batch.joints != parts.batches[i - 1].joints) {
            const Index holder = ++count == 1 ? node : add_twin_node(scene, node, count);
            scene.nodes[holder].skin = add_skin_part(scene, skin, batch.joints);
            scene.nodes[holder].mesh = static_cast<Index>(scene.meshes.size());
            scene.meshes.push_back({.name = scene.meshes[mesh].name,
                                    .morph_names = scene.meshes[mesh].morph_names,
                                    .kept = scene.meshes[mesh].kept});
        }
        scene.meshes.back().primitives.push_back(std::move(batch.primitive));
    }
    return parts.largest_loss;
}

/// Removes those of `replaced` that no node refers to any more.
template <typename Item>
void remove_replaced(Scene& scene, std::vector<Item>& items, Index Node::*reference,
                     const std::vector<Index>& replaced) {
    std::vector<bool> keep(items.size(), true);
    for (const Index item : replaced) {
        keep[item] = false;
    }
    for (const Node& node : scene.nodes) {
        if (node.*reference != none) {
            keep[node.*reference] = true;
        }
    }
    std::vector<Item> kept;
    std::vector<Index> numbers(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        numbers[i] = static_cast<Index>(kept.size());
        if (keep[i]) {
            kept.push_back(std::move(items[i]));
        }
    }
    items = std::move(kept);
    for (Node& node : scene.nodes) {
        node.*reference = node.*reference == none ? none : numbers[node.*reference];
    }
}

} // namespace

float limit_joints(Scene& scene, int max_joints) {
    std::vector<Index> old_meshes;
    std::vector<Index> old_skins;
    float largest_loss = 0;
    for (Index node = 0, count = static_cast<Index>(scene.nodes.size()); node < count; ++node) {
        const Index skin = scene.nodes[node].skin;
        if (skin != none && std::ssize(scene.skins[skin].joints) > max_joints) {
            old_meshes.push_back(scene.nodes[node].mesh);
            old_skins.push_back(skin);
            largest_loss = std::max(largest_loss, split_instance(scene, node, max_joints));
        }
    }
    remove_replaced(scene, scene.meshes, &Node::mesh, old_meshes);
    remove_replaced(scene, scene.skins, &Node::skin, old_skins);
    return largest_loss;
}

} // namespace sinew
