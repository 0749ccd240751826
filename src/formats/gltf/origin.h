// What is kept of a glTF file after it is read: all that a scene has no member for. Numbers in it are the file's.
#pragma once

#include "scene/kept_file.h"

#include <sinew/scene.h>

#include <map>
#include <optional>
#include <set>

namespace sinew::gltf {

/// The kinds of thing that are kept, or that kept things refer to.
enum class List {
    nodes,
    meshes,
    materials,
    images,
    skins,
    animations,
    textures,
    samplers,
    cameras,
    accessors,
    views,
    file, ///< The document's own members, and so any list within its extensions, such as the lights.
    primitives,
    instances, ///< All the instances of one node share an item, which has that node's number.
};

/// The document's arrays, in the order of `List`.
inline constexpr std::array<const char*, 11> list_names{"nodes",   "meshes",     "materials",  "images",
                                                        "skins",   "animations", "textures",   "samplers",
                                                        "cameras", "accessors",  "bufferViews"};

/// Where each of `material_textures` stands in a material.
struct SlotName {
    bool in_pbr;
    const char* key;
};
inline constexpr std::array<SlotName, 5> slot_names{{{true, "baseColorTexture"},
                                                     {true, "metallicRoughnessTexture"},
                                                     {false, "normalTexture"},
                                                     {false, "occlusionTexture"},
                                                     {false, "emissiveTexture"}}};

/// A channel of KHR_animation_pointer that moves something other than a node.
struct PointerChannel {
    std::string pointer;
    Track keys;
    std::size_t width = 1;
    bool is_bytes = false; ///< As a boolean's keys must be.
};

/// What lies outside the default scene: the other scenes, and nodes that are in none.
struct FurtherScenes {
    /// All the file's nodes and skins, with only those meshes and tracks that the nodes set aside need. No `Kept` in it
    /// has its file, which would then own itself.
    Scene rest;
    std::set<std::int32_t> nodes;     ///< The `Kept::item` of each node that is set aside.
    std::vector<std::int32_t> scenes; ///< That of each other scene.
    std::size_t default_position = 0;
};

/// `KeptFile::texts` holds a JSON object for each item: a material whole, and of any other what was not read.
struct Origin : KeptFile {
    struct Item {
        List list = List::file;
        Index number = 0;
        std::string name{};
    };

    /// A material as it was read, by which the writer tells what has been changed since.
    struct MaterialAsRead {
        Material material;      ///< With the scene's images of that time.
        bool converted = false; ///< From specular-glossiness.
    };

    std::vector<Item> items;
    std::array<std::size_t, list_names.size()> counts{};
    std::map<List, std::vector<std::string>> whole;   ///< Each texture, sampler and camera, as JSON.
    std::map<Index, std::vector<std::uint8_t>> views; ///< Those that an extension uses.

    std::vector<Index> scene_images; ///< For each of the file's images the scene's of that time; two may share one.
    std::map<std::size_t, std::string> links; ///< The images whose files could not be read, as JSON.
    std::optional<FurtherScenes> further;
    std::vector<MaterialAsRead> materials;
    std::map<Index, std::vector<PointerChannel>> channels;    ///< By animation.
    std::map<Index, std::vector<VertexAttribute>> instancing; ///< By node: its instances' own attributes.

    std::set<std::string> required;
    std::set<std::string> parts; ///< The names of the extensions, and "extras" and the like, that only glTF holds.
    bool has_unknown_extension = false;
    std::string vrm;             ///< The extension that holds the humanoid map, if there is one.
    std::set<std::string> roles; ///< Those that it gave to nodes.
};

/// Null for an item that came from no glTF file.
[[nodiscard]] inline const Origin* origin_of(const Kept& kept) {
    return static_cast<const Origin*>(kept.file.get());
}

[[nodiscard]] inline const Origin::Item& item_of(const Kept& kept) {
    return origin_of(kept)->items[kept.item];
}

} // namespace sinew::gltf
