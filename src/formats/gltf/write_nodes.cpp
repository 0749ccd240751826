// Nodes, and what refers to them: skins and clips.
#include "formats/gltf/export.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <algorithm>

namespace sinew::gltf {
namespace {

void write_node(Export& file, const Node& node) {
    nlohmann::json& out = add_item(file, "nodes", node.name);
    const Transform identity;
    if (node.local.translation != identity.translation) {
        out["translation"] = components(node.local.translation);
    }
    if (node.local.rotation != identity.rotation) {
        const glm::quat q = glm::normalize(node.local.rotation);
        out["rotation"] = components(glm::clamp(glm::vec4(q.x, q.y, q.z, q.w), -1.0F, 1.0F));
    }
    if (node.local.scale != identity.scale) {
        out["scale"] = components(node.local.scale);
    }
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

/// glTF asks that a skin's joints have one root.
bool some_skin_spans_roots(const Scene& scene) {
    std::vector<Index> roots(scene.nodes.size());
    for (Index node = 0; node < std::ssize(roots); ++node) {
        roots[node] = scene.nodes[node].parent == none ? node : roots[scene.nodes[node].parent];
    }
    return std::ranges::any_of(scene.skins, [&](const Skin& skin) {
        return std::ranges::any_of(skin.joints, [&](Index joint) { return roots[joint] != roots[skin.joints[0]]; });
    });
}

void write_skin(Export& file, const Skin& skin) {
    std::vector<glm::mat4> matrices = skin.inverse_binds;
    for (glm::mat4& matrix : matrices) {
        matrix = to_matrix(to_affine(matrix)); // The last row must be exact.
    }
    nlohmann::json& out = add_item(file, "skins", skin.name);
    out["joints"] = skin.joints;
    out["inverseBindMatrices"] = file.buffer.add_floats(matrices, Use::keys);
}

void write_track(Export& file, Track track, nlohmann::json& clip) {
    if (track.interpolation == Interpolation::cubic && track.times.size() == 1) { // A spline needs two keys.
        const auto width = static_cast<std::ptrdiff_t>(value_width(track));
        track.values = std::vector(track.values.begin() + width, track.values.end() - width);
        track.interpolation = Interpolation::linear;
    }
    const std::size_t per_key = values_per_key(track);
    for (std::size_t key = 0; track.property == Property::rotation && key < track.times.size(); ++key) {
        float* value = &track.values[4 * (key * per_key + per_key / 2)];
        if (const glm::quat q = read_quat(value); std::abs(glm::dot(q, q) - 1) > 1e-6F) {
            write_value(value, glm::normalize(q));
        }
    }
    const std::size_t width = track.property == Property::morph_weights ? 1 : value_width(track);
    nlohmann::json sampler;
    sampler["input"] = file.buffer.add_times(track.times);
    sampler["output"] = file.buffer.add_floats(track.values, Use::keys, width);
    if (track.interpolation != Interpolation::linear) {
        sampler["interpolation"] = interpolation_names[static_cast<std::size_t>(track.interpolation)];
    }
    nlohmann::json channel;
    channel["sampler"] = clip["samplers"].size();
    channel["target"]["node"] = track.node;
    channel["target"]["path"] = property_names[static_cast<std::size_t>(track.property)];
    clip["samplers"].push_back(std::move(sampler));
    clip["channels"].push_back(std::move(channel));
}

} // namespace

void write_nodes_and_skins(Export& file) {
    const Scene& scene = file.scene;
    std::vector<Index> roots;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        write_node(file, scene.nodes[node]);
        if (const Index parent = scene.nodes[node].parent; parent == none) {
            roots.push_back(node);
        } else {
            file.root["nodes"][parent]["children"].push_back(node);
        }
    }
    if (some_skin_spans_roots(scene)) {
        add_item(file, "nodes", "Scene")["children"] = roots;
        roots = {static_cast<Index>(scene.nodes.size())};
    }
    if (!roots.empty()) {
        add_item(file, "scenes")["nodes"] = roots;
        file.root["scene"] = 0;
    }
    for (const Skin& skin : scene.skins) {
        write_skin(file, skin);
    }
}

void write_clips(Export& file) {
    for (const Clip& clip : file.scene.clips) {
        if (file.scene.nodes.empty()) {
            file.warnings.push_back(fmt::format("clip \"{}\" is left out, as there is no node to move", clip.name));
            continue;
        }
        nlohmann::json& out = add_item(file, "animations", clip.name);
        for (const Track& track : clip.tracks) {
            write_track(file, track, out);
        }
        if (clip.tracks.empty()) { // An animation needs a channel, so one holds the default pose.
            Track still{.node = 0};
            add_key(still, 0, file.scene.nodes[0].local.translation);
            write_track(file, still, out);
        }
    }
}

} // namespace sinew::gltf
