#include "formats/gltf/import.h"
#include "platform/fail.h"
#include "platform/limits.h"

#include <algorithm>
#include <bit>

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

/// What `set_influences` makes of four weights, without its branches, where they are as nearly all are: of distinct
/// joints, and of ordinary size. Returns whether they were.
bool order_four(const WeightSet& set, std::size_t vertex, Influences& out) {
    constexpr float least = 1e-20F;
    constexpr float most = 1e10F;
    std::array<std::uint64_t, 4> keys{}; // Positive floats sort as their bits do. Of equals, the lower joint leads.
    unsigned faults = 0;
    for (int slot = 0; slot < 4; ++slot) {
        const JointWeight entry = set.at(vertex, slot);
        const bool used = entry.weight > 0;
        faults += used && (entry.weight < least || entry.weight > most) ? 1 : 0;
        const std::uint64_t key =
            std::uint64_t{std::bit_cast<std::uint32_t>(entry.weight)} << 16U | (0xFFFFU - entry.joint);
        for (int earlier = 0; earlier < slot; ++earlier) {
            faults += used && keys[earlier] > 0xFFFF && ((keys[earlier] ^ key) & 0xFFFFU) == 0 ? 1 : 0;
        }
        keys[slot] = used ? key : 0xFFFF;
    }
    const auto order = [&keys](std::size_t a, std::size_t b) {
        const std::uint64_t change = keys[a] < keys[b] ? keys[a] ^ keys[b] : 0;
        keys[a] ^= change;
        keys[b] ^= change;
    };
    order(0, 1);
    order(2, 3);
    order(0, 2);
    order(1, 3);
    order(1, 2);
    if (faults > 0 || keys[0] == 0xFFFF) {
        return false;
    }
    glm::dvec4 weights;
    for (int slot = 0; slot < 4; ++slot) {
        out.joints[slot] = static_cast<std::uint16_t>(~keys[slot]);
        weights[slot] = std::bit_cast<float>(static_cast<std::uint32_t>(keys[slot] >> 16U));
    }
    out.weights = weights / (weights[0] + weights[1] + weights[2] + weights[3]);
    return true;
}

} // namespace

void read_influences(Import& file, const Json& spec, Primitive& primitive) {
    const std::vector<WeightSet> sets = read_weight_sets(file, spec["attributes"], primitive.positions.size());
    primitive.influences = large_vector<Influences>(sets.empty() ? 0 : primitive.positions.size());
    std::vector<JointWeight> list;
    for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
        if (sets.size() == 1 && order_four(sets[0], vertex, primitive.influences[vertex])) {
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
