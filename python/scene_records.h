// What Python sees of a scene. sinew/_data.py has the same members.
#pragma once

#include "values.h"

namespace sinew::python {

template <>
struct Words<Topology> {
    static constexpr std::array words{"triangles", "lines", "points"};
};

template <>
struct Words<Wrap> {
    static constexpr std::array words{"repeat", "clamp", "mirror"};
};

template <>
struct Words<AlphaMode> {
    static constexpr std::array words{"opaque", "mask", "blend"};
};

template <>
struct Words<Property> {
    static constexpr std::array words{"translation", "rotation", "scale", "morph_weights"};
};

template <>
struct Words<Interpolation> {
    static constexpr std::array words{"step", "linear", "cubic"};
};

template <>
struct Record<VertexAttribute> {
    static constexpr const char* name = "VertexAttribute";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("width", value.width);
        visit.rows("values", value.values, value.width);
    }
};

template <>
struct Record<MorphTarget> {
    static constexpr const char* name = "MorphTarget";
    static void members(const auto& visit, auto& value) {
        visit("positions", value.positions);
        visit("normals", value.normals);
        visit("tangents", value.tangents);
        visit("attributes", value.attributes);
    }
};

template <>
struct Record<Primitive> {
    static constexpr const char* name = "Primitive";
    static void members(const auto& visit, auto& value) {
        visit("topology", value.topology);
        visit("material", value.material);
        visit.rows("indices", value.indices, 3 - static_cast<std::size_t>(value.topology));
        visit("positions", value.positions);
        visit("normals", value.normals);
        visit("tangents", value.tangents);
        visit("colours", value.colours);
        visit("texcoords", value.texcoords[0]);
        visit("texcoords1", value.texcoords[1]);
        visit.influences(value);
        visit("morph_targets", value.morph_targets);
        visit("attributes", value.attributes);
        visit("kept", value.kept);
    }
};

template <>
struct Record<Mesh> {
    static constexpr const char* name = "Mesh";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("primitives", value.primitives);
        visit("morph_names", value.morph_names);
        visit("kept", value.kept);
    }
};

template <>
struct Record<Texture> {
    static constexpr const char* name = "Texture";
    static void members(const auto& visit, auto& value) {
        visit("image", value.image);
        visit("texcoord_set", value.texcoord_set);
        visit("wrap_u", value.wrap_u);
        visit("wrap_v", value.wrap_v);
        visit("nearest", value.nearest);
        visit("offset", value.offset);
        visit("rotation", value.rotation);
        visit("scale", value.scale);
    }
};

template <>
struct Record<Material> {
    static constexpr const char* name = "Material";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("base_colour", value.base_colour);
        visit("metallic", value.metallic);
        visit("roughness", value.roughness);
        visit("emissive", value.emissive);
        visit("normal_scale", value.normal_scale);
        visit("occlusion_strength", value.occlusion_strength);
        visit("alpha_mode", value.alpha_mode);
        visit("alpha_cutoff", value.alpha_cutoff);
        visit("double_sided", value.double_sided);
        visit("unlit", value.unlit);
        visit("base_colour_texture", value.base_colour_texture);
        visit("metallic_roughness_texture", value.metallic_roughness_texture);
        visit("normal_texture", value.normal_texture);
        visit("occlusion_texture", value.occlusion_texture);
        visit("emissive_texture", value.emissive_texture);
        visit("transmission", value.transmission);
        visit("kept", value.kept);
    }
};

template <>
struct Record<Image> {
    static constexpr const char* name = "Image";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("data", value.bytes);
        visit("kept", value.kept);
    }
};

template <>
struct Record<Node> {
    static constexpr const char* name = "Node";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("parent", value.parent);
        visit("translation", value.local.translation);
        visit("rotation", value.local.rotation);
        visit("scale", value.local.scale);
        visit("mesh", value.mesh);
        visit("skin", value.skin);
        visit("morph_weights", value.morph_weights);
        visit("role", value.role);
        visit("kept", value.kept);
    }
};

template <>
struct Record<Skin> {
    static constexpr const char* name = "Skin";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("joints", value.joints);
        visit("inverse_binds", value.inverse_binds);
        visit("kept", value.kept);
    }
};

template <>
struct Record<Track> {
    static constexpr const char* name = "Track";
    static void members(const auto& visit, auto& value) {
        visit("node", value.node);
        visit("property", value.property);
        visit("interpolation", value.interpolation);
        visit("times", value.times);
        const std::size_t keys = value.times.size() * (value.interpolation == Interpolation::cubic ? 3 : 1);
        visit.rows("values", value.values, keys == 0 ? 0 : value.values.size() / keys);
    }
};

template <>
struct Words<Layering> {
    static constexpr std::array words{"whole", "partial", "additive"};
};

template <>
struct Record<ClipEvent> {
    static constexpr const char* name = "ClipEvent";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("time", value.time);
        visit("part", value.part);
    }
};

template <>
struct Record<Clip> {
    static constexpr const char* name = "Clip";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("tracks", value.tracks);
        visit("kept", value.kept);
        visit("events", value.events);
        visit("layering", value.layering);
    }
};

template <>
struct Record<Scene> {
    static constexpr const char* name = "Scene";
    static void members(const auto& visit, auto& value) {
        visit("nodes", value.nodes);
        visit("meshes", value.meshes);
        visit("materials", value.materials);
        visit("images", value.images);
        visit("skins", value.skins);
        visit("clips", value.clips);
        visit("copyright", value.copyright);
        visit("warnings", value.warnings);
        visit("name", value.name);
        visit("sources", value.sources);
        visit("kept", value.kept);
    }
};

/// A scene of which only the nodes are read.
struct SceneNodes {
    std::vector<Node> nodes{};
};

template <>
struct Record<SceneNodes> {
    static constexpr const char* name = "Scene";
    static void members(const auto& visit, auto& value) { visit("nodes", value.nodes); }
};

} // namespace sinew::python
