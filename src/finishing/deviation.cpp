#include "finishing/deviation.h"

#include "finishing/hierarchy.h"
#include "finishing/tuning.h"

#include <sinew/animation.h>

namespace sinew::finishing {
namespace {

template <typename Value>
std::vector<Value> every_nth(const std::vector<Value>& values, std::size_t stride) {
    std::vector<Value> some;
    for (std::size_t i = 0; i < values.size(); i += stride) {
        some.push_back(values[i]);
    }
    return some;
}

/// The scene's nodes and skins, with one vertex of each `stride` as a point.
Scene thinned(const Scene& scene, std::size_t stride) {
    Scene thin{.nodes = scene.nodes, .skins = scene.skins};
    for (const Mesh& mesh : scene.meshes) {
        Mesh& points = thin.meshes.emplace_back();
        for (const Primitive& primitive : mesh.primitives) {
            points.primitives.push_back({.topology = Topology::points,
                                         .positions = every_nth(primitive.positions, stride),
                                         .influences = every_nth(primitive.influences, stride),
                                         .extra_influences = every_nth(primitive.extra_influences, stride)});
            for (const MorphTarget& target : primitive.morph_targets) {
                points.primitives.back().morph_targets.push_back({.positions = every_nth(target.positions, stride)});
            }
        }
    }
    return thin;
}

/// For each node, which of the meshes of `posed` is its own.
std::vector<Index> posed_meshes(const Scene& scene) {
    std::vector<Index> meshes;
    meshes.reserve(scene.nodes.size());
    Index count = 0;
    for (const Node& node : scene.nodes) {
        meshes.push_back(node.mesh == none ? none : count++);
    }
    return meshes;
}

float largest_gap(const Mesh& before, const Affine& placing, const Mesh& after) {
    float largest = 0;
    for (std::size_t part = 0; part < before.primitives.size(); ++part) {
        const std::vector<glm::vec3>& points = before.primitives[part].positions;
        for (std::size_t i = 0; i < points.size(); ++i) {
            largest = std::max(largest,
                               glm::distance(transform_point(placing, points[i]), after.primitives[part].positions[i]));
        }
    }
    return largest;
}

} // namespace

Deviation largest_deviation(const Scene& original, const Workpiece& work) {
    namespace probe = tuning::probe;
    std::size_t vertices = 0;
    for (const Node& node : original.nodes) {
        for (std::size_t i = 0; node.mesh != none && i < original.meshes[node.mesh].primitives.size(); ++i) {
            vertices += original.meshes[node.mesh].primitives[i].positions.size();
        }
    }
    if (vertices == 0 || original.clips.empty()) {
        return {};
    }
    const std::size_t stride = (vertices / probe::vertices) | 1U; // Odd, or it would meet one corner of each quad.
    const std::size_t cost = original.clips.size() * (vertices / stride + probe::node_cost * original.nodes.size());
    const std::size_t moments = std::clamp(probe::budget / cost, probe::least_moments, probe::most_moments);
    const Scene before = thinned(original, stride);
    const Scene after = thinned(work.scene, stride);
    const std::vector<Index> of_before = posed_meshes(before);
    const std::vector<Index> of_after = posed_meshes(after);
    const Affine placing = to_affine(work.placing);
    Deviation worst;
    Pose pose;
    for (Index clip = 0; clip < std::ssize(original.clips); ++clip) {
        for (std::size_t i = 0; i < moments && !work.layers[clip]; ++i) {
            const auto surface = [&](const Scene& scene, const Clip& played) {
                sample(scene, played, part_way(played, spread(i)), pose);
                return posed(scene, pose).meshes;
            };
            const std::vector<Mesh> was = surface(before, original.clips[clip]);
            const std::vector<Mesh> is = surface(after, work.scene.clips[clip]);
            for (std::size_t node = 0; node < of_before.size(); ++node) {
                const float gap = of_before[node] == none
                                      ? 0.0F
                                      : largest_gap(was[of_before[node]], placing, is[of_after[work.places[node]]]);
                worst = gap > worst.metres ? Deviation{.metres = gap, .clip = clip} : worst;
            }
        }
    }
    const float size = longest_side(bounds(after, default_pose(after)));
    worst.share = size > 0 ? worst.metres / size : 0.0F;
    return worst;
}

} // namespace sinew::finishing
