#include "formats/gltf/import.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "scene/influence_order.h"

#include <algorithm>

namespace sinew::gltf {
namespace {

/// One of a primitive's pairs of JOINTS_n and WEIGHTS_n.
struct WeightSet {
    std::vector<std::uint32_t> joints;
    std::vector<glm::vec4> weights;

    [[nodiscard]] JointWeight at(std::size_t vertex, int slot) const {
        const std::size_t joint = std::min<std::size_t>(joints[4 * vertex + slot], limits::joints - 1);
        return {static_cast<std::uint16_t>(joint), weights[vertex][slot]};
    }
};

std::vector<WeightSet> read_weight_sets(Import& file, const Json& attributes, std::size_t vertices) {
    std::vector<WeightSet> sets;
    while (true) {
        const std::string joints_name = fmt::format("JOINTS_{}", sets.size());
        const std::string weights_name = fmt::format("WEIGHTS_{}", sets.size());
        const auto [joints, weights] = attributes.pick(joints_name, weights_name);
        if (!is_reference(joints) || !is_reference(weights)) {
            return sets;
        }
        sets.push_back({file.accessors.integers(joints, 4), file.accessors.values<glm::vec4>(weights)});
        require_one_a_vertex(weights, sets.back().weights.size(), vertices);
        require_one_a_vertex(joints, sets.back().joints.size() / 4, vertices);
    }
}

} // namespace

void read_influences(Import& file, const Json& spec, Primitive& primitive) {
    const std::vector<WeightSet> sets = read_weight_sets(file, spec["attributes"], primitive.positions.size());
    primitive.influences = large_vector<Influences>(sets.empty() ? 0 : primitive.positions.size());
    if (sets.size() == 1) {
        set_ordinary_influences(sets[0].joints, sets[0].weights, primitive.influences);
    }
    std::vector<JointWeight> list;
    for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
        if (primitive.influences[vertex].weights.x > 0) {
            continue;
        }
        list.clear();
        for (const WeightSet& set : sets) {
            for (int slot = 0; slot < 4; ++slot) {
                list.push_back(set.at(vertex, slot));
            }
        }
        if (std::ranges::none_of(list, [](const JointWeight& entry) { return entry.weight > 0; })) {
            file.warn(spec, WarningKind::repaired, "vertices without weight follow the skin's first joint");
        }
        if (set_influences(primitive, vertex, list) > 0) {
            file.warn(spec, WarningKind::left_out, "influences past the eight strongest of a vertex are left out");
        }
    }
}

} // namespace sinew::gltf
