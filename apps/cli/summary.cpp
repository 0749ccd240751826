#include "summary.h"

#include <sinew/animation.h>
#include <sinew/formats.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace sinew::cli {
namespace {

int most_influences(const Primitive& primitive) {
    const bool past_four = std::ranges::any_of(primitive.extra_influences, [](auto& f) { return f.weights[0] > 0; });
    int most = 0;
    for (const Influences& four : past_four ? primitive.extra_influences : primitive.influences) {
        while (most < 4 && four.weights[most] > 0) {
            ++most;
        }
    }
    return past_four ? most + 4 : most;
}

std::vector<JointRow> joint_tree(const Scene& scene) {
    const std::vector<Index> joints = joint_nodes(scene);
    std::vector<Index> nearest_joint(scene.nodes.size(), none);
    std::map<Index, std::vector<Index>> children;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index parent = scene.nodes[node].parent;
        nearest_joint[node] = parent == none ? none : nearest_joint[parent];
        if (std::ranges::binary_search(joints, node)) {
            children[nearest_joint[node]].push_back(node);
            nearest_joint[node] = node;
        }
    }
    std::vector<JointRow> rows;
    std::vector<JointRow> pending{{none, none, -1}};
    while (!pending.empty()) {
        const JointRow row = pending.back();
        pending.pop_back();
        if (row.node != none) {
            rows.push_back(row);
        }
        const std::vector<Index>& below = children[row.node];
        for (auto child = below.rbegin(); child != below.rend(); ++child) {
            pending.push_back({*child, row.node, row.depth + 1});
        }
    }
    return rows;
}

template <typename Vector>
std::vector<float> json_numbers(const Vector& vector) {
    return {&vector.x, &vector.x + Vector::length()};
}

nlohmann::json material_json(const Scene& scene, const Material& material) {
    nlohmann::json out;
    out["name"] = material.name;
    out["base_colour"] = json_numbers(material.base_colour);
    out["metallic"] = material.metallic;
    out["roughness"] = material.roughness;
    out["emissive"] = json_numbers(material.emissive);
    out["alpha_mode"] = std::array{"opaque", "mask", "blend"}[static_cast<std::size_t>(material.alpha_mode)];
    out["double_sided"] = material.double_sided;
    out["textures"] = nlohmann::json::object();
    for (std::size_t role = 0; role < texture_roles.size(); ++role) {
        if (const Index image = (material.*material_textures[role]).image; image != none) {
            out["textures"][texture_roles[role]] = scene.images[image].name;
        }
    }
    return out;
}

} // namespace

Summary summarise(const Scene& scene) {
    Summary summary{.bounds = bounds(scene, default_pose(scene)), .joints = joint_tree(scene)};
    try {
        const Character character(scene);
        summary.chains = anatomy(character);
        summary.expressions = expressions(character);
    } catch (const Error& error) { // A crowd's worth of joints is no body, and its file can still be described.
        if (error.kind() != ErrorKind::limit) {
            throw;
        }
    }
    for (const Node& node : scene.nodes) {
        if (node.mesh == none) {
            continue;
        }
        summary.morph_targets += node.morph_weights.size();
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            summary.vertices += primitive.positions.size();
            summary.influences = std::max(summary.influences, node.skin == none ? 0 : most_influences(primitive));
            switch (primitive.topology) {
            case Topology::triangles: summary.triangles += primitive.indices.size() / 3; break;
            case Topology::lines: summary.lines += primitive.indices.size() / 2; break;
            case Topology::points: summary.points += primitive.indices.size(); break;
            }
        }
    }
    return summary;
}

std::string summary_json(const std::string& file, const Scene& scene) {
    const Summary summary = summarise(scene);
    nlohmann::json out;
    out["file"] = file;
    out["copyright"] = scene.copyright;
    nlohmann::json& counts = out["counts"];
    counts["nodes"] = scene.nodes.size();
    counts["meshes"] = scene.meshes.size();
    counts["vertices"] = summary.vertices;
    counts["triangles"] = summary.triangles;
    counts["lines"] = summary.lines;
    counts["points"] = summary.points;
    counts["morph_targets"] = summary.morph_targets;
    counts["images"] = scene.images.size();
    counts["skins"] = scene.skins.size();
    counts["influences"] = summary.influences;
    out["bounds"] = nullptr;
    if (!summary.bounds.empty()) {
        out["bounds"]["min"] = json_numbers(summary.bounds.min);
        out["bounds"]["max"] = json_numbers(summary.bounds.max);
    }
    out["licence"] = nlohmann::json::object();
    for (const auto& [name, value] : licence_terms(scene)) {
        out["licence"][name] = value;
    }
    out["materials"] = out["expressions"] = out["chains"] = out["joints"] = out["clips"] = nlohmann::json::array();
    for (const Material& material : scene.materials) {
        out["materials"].push_back(material_json(scene, material));
    }
    std::vector<int> row_of(scene.nodes.size());
    for (const JointRow& row : summary.joints) {
        row_of[row.node] = static_cast<int>(out["joints"].size());
        nlohmann::json& joint = out["joints"].emplace_back();
        joint["name"] = scene.nodes[row.node].name;
        joint["parent"] = row.parent == none ? -1 : row_of[row.parent];
    }
    for (const JointChain& chain : summary.chains) {
        nlohmann::json& entry = out["chains"].emplace_back();
        entry["kind"] = to_string(chain.kind);
        entry["side"] = to_string(chain.side);
        entry["twin"] = chain.twin;
        entry["thickness"] = chain.thickness;
        for (const Index node : chain.joints) {
            entry["joints"].push_back(scene.nodes[node].name);
        }
    }
    for (const auto& [meaning, name, vocabulary] : summary.expressions) {
        out["expressions"].push_back({{"meaning", meaning}, {"name", name}, {"vocabulary", vocabulary}});
    }
    for (const Clip& clip : scene.clips) {
        nlohmann::json& entry = out["clips"].emplace_back();
        entry["name"] = clip.name;
        entry["duration"] = duration(clip);
        entry["tracks"] = clip.tracks.size();
    }
    out["warnings"] = nlohmann::json::array();
    for (const Warning& warning : scene.warnings) {
        out["warnings"].push_back(to_string(warning));
    }
    return out.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace sinew::cli
