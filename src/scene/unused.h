// Dropping the meshes, materials or images that nothing names.
#pragma once

#include <sinew/scene.h>

#include <span>

namespace sinew {

/// Removes the items that none of the `users` names, and renumbers those. The rest go in the order of their first use.
template <typename Item>
void drop_unused(std::vector<Item>& items, std::span<Index* const> users) {
    std::vector<Index> places(items.size(), none);
    std::vector<Item> kept;
    for (Index* user : users) {
        if (*user != none && places[*user] == none) {
            places[*user] = static_cast<Index>(kept.size());
            kept.push_back(std::move(items[*user]));
        }
        *user = *user == none ? none : places[*user];
    }
    items = std::move(kept);
}

/// Drops the meshes that no node has, and then the materials that no mesh has.
inline void drop_unused_meshes(Scene& scene) {
    std::vector<Index*> users;
    users.reserve(scene.nodes.size());
    for (Node& node : scene.nodes) {
        users.push_back(&node.mesh);
    }
    drop_unused(scene.meshes, users);
    users.clear();
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            users.push_back(&primitive.material);
        }
    }
    drop_unused(scene.materials, users);
}

} // namespace sinew
