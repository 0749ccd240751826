// The steps that turn a scene into a glTF document.
#pragma once

#include "formats/gltf/carrier.h"

namespace sinew::gltf {

/// Each node's number in the document. An instance that is folded back into its parent has `none`.
[[nodiscard]] std::vector<Index> number_nodes(const Scene& scene);

/// The lists of one of the document's animations.
struct ClipLists {
    TextList channels;
    TextList samplers;
    bool has_pointers = false;
};

/// What the steps share. All things but nodes keep the numbers that they have in the scene.
struct Export {
    Export(const Scene& source, bool compress, bool keeps_links)
        : scene(source), buffer(compress), nodes(number_nodes(source)),
          carrier(source, nodes, root, buffer, warnings, keeps_links) {}

    const Scene& scene;
    BufferWriter buffer;
    nlohmann::json root = nlohmann::json::object();
    Warnings warnings;
    std::vector<Index> nodes;
    Carrier carrier;
    std::vector<ClipLists> clips;
};

/// An object with what was kept of an item, named unless its name is empty.
template <typename Item>
[[nodiscard]] nlohmann::json start_item(Export& file, const Item& item) {
    nlohmann::json out = file.carrier.members(item.kept);
    if (!item.name.empty()) {
        out["name"] = item.name;
    }
    return out;
}

template <typename Vector>
[[nodiscard]] std::vector<float> components(const Vector& vector) {
    return {&vector.x, &vector.x + Vector::length()};
}

void write_materials(Export& file);
void write_meshes(Export& file);
void write_nodes_and_skins(Export& file);
void write_clips(Export& file);

} // namespace sinew::gltf
