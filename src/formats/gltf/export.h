// The steps that turn a scene into a glTF document.
#pragma once

#include "formats/gltf/buffer_writer.h"

#include <set>

namespace sinew::gltf {

/// What the steps share. Things keep the numbers that they have in the scene.
struct Export {
    const Scene& scene;
    BufferWriter buffer;
    nlohmann::json root{};
    std::set<std::string> extensions{};
    Warnings warnings{};
};

/// A new object at the end of one of the document's arrays, named unless `name` is empty.
inline nlohmann::json& add_item(Export& file, const char* array, const std::string& name = "") {
    nlohmann::json& items = file.root[array];
    items.push_back(nlohmann::json::object());
    if (!name.empty()) {
        items.back()["name"] = name;
    }
    return items.back();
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
