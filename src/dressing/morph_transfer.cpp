#include "dressing/morph_transfer.h"

#include <set>

namespace sinew::dressing {
namespace {

constexpr float least_morph = 1e-3F; ///< Of the body's size. A target that moves the cloth less is left out.
constexpr float snug_cloth = 0.01F;  ///< At this gap, cloth follows the skin and its own neighbours alike.
constexpr int morph_smoothings = 20;

/// Where each point of a garment lies on the form.
class Drape {
public:
    Drape(const DressForm& form, const MeshSoup& cloth)
        : form_(form), cloth_(cloth), copies_(first_copies(cloth.points)) {
        for (const glm::vec3& point : cloth.points) {
            supports_.push_back(form.tree.closest(point));
        }
    }

    /// The offset of each point for the form's target of that name; none where they would not show.
    [[nodiscard]] std::vector<glm::vec3> offsets(const std::string& name) const {
        std::vector<std::size_t> target_of_mesh;
        for (const Mesh& mesh : form_.scene.meshes) {
            target_of_mesh.push_back(std::ranges::find(mesh.morph_names, name) - mesh.morph_names.begin());
        }
        std::vector<glm::vec3> copied(supports_.size(), glm::vec3(0));
        float largest = 0;
        for (std::size_t point = 0; point < copied.size(); ++point) {
            for (int corner = 0; corner < 3; ++corner) {
                const MeshSoup::Source& source =
                    form_.skin.sources[form_.skin.triangles[supports_[point].triangle][corner]];
                const auto& targets = form_.scene.meshes[source.mesh].primitives[source.primitive].morph_targets;
                const std::size_t target = target_of_mesh[source.mesh];
                if (target < targets.size() && !targets[target].positions.empty()) {
                    copied[point] += supports_[point].shares[corner] * targets[target].positions[source.vertex];
                }
            }
            largest = std::max(largest, glm::length(copied[point]));
        }
        return largest > least_morph * form_.body.size ? smoothed(copied) : std::vector<glm::vec3>();
    }

private:
    /// The nearest skin jumps from one limb to the next under loose cloth, which would tear.
    [[nodiscard]] std::vector<glm::vec3> smoothed(const std::vector<glm::vec3>& copied) const {
        std::vector<glm::vec3> offsets = copied;
        for (int pass = 0; pass < morph_smoothings; ++pass) {
            std::vector<glm::vec4> sums(offsets.size(), glm::vec4(0));
            for_each_edge(cloth_, [&](std::uint32_t from, std::uint32_t to) {
                sums[copies_[from]] += glm::vec4(offsets[to], 1);
                sums[copies_[to]] += glm::vec4(offsets[from], 1);
            });
            for (std::size_t point = 0; point < offsets.size(); ++point) {
                const glm::vec4& sum = sums[copies_[point]];
                const float gap = supports_[point].distance / snug_cloth;
                offsets[point] =
                    sum.w > 0 ? glm::mix(glm::vec3(sum) / sum.w, copied[point], 1 / (1 + gap * gap)) : copied[point];
            }
        }
        return offsets;
    }

    const DressForm& form_;
    const MeshSoup& cloth_;
    std::vector<std::uint32_t> copies_;
    std::vector<SurfacePoint> supports_;
};

/// The garment was modelled on the body with the target at `weight`, so that much of it is taken out of its vertices.
bool add_target(Scene& garment, Node& node, const MeshSoup& cloth, const std::string& name, float weight,
                std::span<const glm::vec3> offsets) {
    Mesh& mesh = garment.meshes[node.mesh];
    if (std::ranges::count(mesh.morph_names, name) > 0) {
        return false;
    }
    mesh.morph_names.push_back(name);
    node.morph_weights.push_back(weight);
    for (Primitive& primitive : mesh.primitives) {
        primitive.morph_targets.emplace_back().positions.resize(primitive.positions.size());
    }
    for (std::size_t point = 0; point < offsets.size(); ++point) {
        if (const MeshSoup::Source& source = cloth.sources[point]; source.mesh == node.mesh) {
            Primitive& primitive = mesh.primitives[source.primitive];
            primitive.morph_targets.back().positions[source.vertex] = offsets[point];
            primitive.positions[source.vertex] -= weight * offsets[point];
        }
    }
    return true;
}

struct MorphLeader {
    Index node = none;
    std::size_t target = 0;
};

/// The first node before `end` that has a target of that name and keys in the clip.
MorphLeader leader_of(const Scene& scene, const Clip& clip, const std::string& name, Index end,
                      std::set<float>& times) {
    for (const Track& track : clip.tracks) {
        if (track.property != Property::morph_weights || track.node >= end) {
            continue;
        }
        const std::vector<std::string>& names = scene.meshes[scene.nodes[track.node].mesh].morph_names;
        if (const auto found = std::ranges::find(names, name); found != names.end()) {
            times.insert(track.times.begin(), track.times.end());
            return {track.node, static_cast<std::size_t>(found - names.begin())};
        }
    }
    return {};
}

} // namespace

std::size_t transfer_morphs(const DressForm& form, const MeshSoup& cloth, Scene& garment) {
    std::vector<std::pair<std::string, float>> targets; // With their default weights.
    for (const Node& node : form.scene.nodes) {
        for (std::size_t target = 0; target < node.morph_weights.size(); ++target) {
            const std::string& name = form.scene.meshes[node.mesh].morph_names[target];
            if (std::ranges::none_of(targets, [&](const auto& known) { return known.first == name; })) {
                targets.emplace_back(name, node.morph_weights[target]);
            }
        }
    }
    if (targets.empty()) {
        return 0;
    }
    const Drape drape(form, cloth);
    std::size_t count = 0;
    for (const auto& [name, weight] : targets) {
        const std::vector<glm::vec3> offsets = drape.offsets(name);
        bool added = false;
        for (Node& node : garment.nodes) {
            added |= node.mesh != none && !offsets.empty() && add_target(garment, node, cloth, name, weight, offsets);
        }
        count += added ? 1 : 0;
    }
    return count;
}

void follow_morph_keys(Scene& character, Index node, Index body_end) {
    Pose pose;
    for (Clip& clip : character.clips) {
        std::set<float> times;
        std::vector<MorphLeader> leaders;
        for (const std::string& name : character.meshes[character.nodes[node].mesh].morph_names) {
            leaders.push_back(leader_of(character, clip, name, body_end, times));
        }
        Track track{node, Property::morph_weights, Interpolation::linear, {times.begin(), times.end()}};
        for (const float time : times) {
            sample(character, clip, time, pose);
            for (std::size_t target = 0; target < leaders.size(); ++target) {
                const MorphLeader& leader = leaders[target];
                track.values.push_back(leader.node == none ? pose.morph_weights[node][target]
                                                           : pose.morph_weights[leader.node][leader.target]);
            }
        }
        if (!times.empty()) {
            clip.tracks.push_back(std::move(track));
        }
    }
}

} // namespace sinew::dressing
