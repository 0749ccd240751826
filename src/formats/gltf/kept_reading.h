// Reading what was kept of a VRM file, long after it was loaded. Nothing here throws: what is unsound is absent.
#pragma once

#include "formats/gltf/origin.h"

#include <sinew/json.h>

#include <cmath>

namespace sinew::gltf {

[[nodiscard]] inline Json member_at(Json value, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
        value = value.is_object() ? value[key] : Json();
    }
    return value;
}

[[nodiscard]] inline std::vector<Json> items_at(const Json& owner, std::initializer_list<const char*> keys) {
    const Json list = member_at(owner, keys);
    return list.is_array() ? list.items() : std::vector<Json>();
}

[[nodiscard]] inline std::string text_at(const Json& owner, const char* key) {
    const Json text = member_at(owner, {key});
    return std::string(text.is_text() ? text.text() : "");
}

[[nodiscard]] inline float number_at(const Json& owner, const char* key, float fallback) {
    const Json member = member_at(owner, {key});
    try {
        return member.is_number() ? member.number(fallback) : fallback;
    } catch (const Error&) { // It is too large for a float.
        return fallback;
    }
}

[[nodiscard]] inline Index index_at(const Json& owner, const char* key) {
    const float number = number_at(owner, key, -1);
    return number >= 0 && number < 0x1p24F && number == std::floor(number) ? static_cast<Index>(number) : none;
}

/// The scene's nodes by the numbers that they, or with `List::meshes` their meshes, had in the file of `kept`.
[[nodiscard]] inline std::multimap<Index, Index> nodes_by_number(const Scene& scene, const Kept& kept, List list) {
    std::multimap<Index, Index> nodes;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Node& each = scene.nodes[node];
        const Kept& own = list == List::meshes && each.mesh != none ? scene.meshes[each.mesh].kept : each.kept;
        if (own.file && own.file == kept.file && item_of(own).list == list) {
            nodes.emplace(item_of(own).number, node);
        }
    }
    return nodes;
}

} // namespace sinew::gltf
