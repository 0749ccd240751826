#include "formats/gltf/import.h"
#include "platform/fail.h"
#include "platform/limits.h"

#include <algorithm>
#include <bit>
#include <cstring>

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

/// What `set_influences` makes of four weights, for many vertices at once and with no branch, so that it vectorises.
class InfluenceBatch {
public:
    static constexpr std::size_t size = 64;

    /// Takes `count` vertices from `first` on.
    [[gnu::flatten]] void order(const WeightSet& set, std::size_t first, std::size_t count) {
        std::array<std::int32_t, 4 * size> bits{};
        std::array<std::uint32_t, 4 * size> numbers{};
        std::memcpy(bits.data(), &set.weights[first], count * sizeof(glm::vec4));
        std::copy_n(&set.joints[4 * first], 4 * count, numbers.begin());
        for (std::size_t i = 0; i < size; ++i) {
            const std::uint32_t* joints = &numbers[4 * i];
            const std::int32_t* weights = &bits[4 * i];
            Slot a(joints[0], weights[0]);
            Slot b(joints[1], weights[1]);
            Slot c(joints[2], weights[2]);
            Slot d(joints[3], weights[3]);
            faults_[i] = a.fault() | b.fault() | c.fault() | d.fault() | a.repeats(b) | a.repeats(c) | a.repeats(d) |
                         b.repeats(c) | b.repeats(d) | c.repeats(d);
            a.lead(b);
            c.lead(d);
            a.lead(c);
            b.lead(d);
            b.lead(c);
            faults_[i] |= mask(a.weight == 0);
            const auto value = [](const Slot& slot) { return double{std::bit_cast<float>(slot.weight)}; };
            sums_[i] = value(a) + value(b) + value(c) + value(d);
            low_joints_[i] = static_cast<std::uint32_t>(a.joint) | static_cast<std::uint32_t>(b.joint) << 16U;
            high_joints_[i] = static_cast<std::uint32_t>(c.joint) | static_cast<std::uint32_t>(d.joint) << 16U;
            weights_[0][i] = value(a);
            weights_[1][i] = value(b);
            weights_[2][i] = value(c);
            weights_[3][i] = value(d);
        }
    }

    /// False unless the vertex's weights are as nearly all are: of distinct joints, and of ordinary size.
    bool get(std::size_t i, Influences& out) const {
        if (faults_[i] != 0) {
            return false;
        }
        out.joints = std::bit_cast<std::array<std::uint16_t, 4>>(std::array{low_joints_[i], high_joints_[i]});
        out.weights = glm::dvec4(weights_[0][i], weights_[1][i], weights_[2][i], weights_[3][i]) / sums_[i];
        return true;
    }

private:
    static std::int32_t mask(bool holds) { return holds ? -1 : 0; }

    struct Slot {
        std::int32_t weight; ///< A positive float's bits, which sort as it does; or 0 for none.
        std::int32_t joint;

        Slot(std::uint32_t number, std::int32_t bits)
            : weight(bits & mask(bits > 0)), joint(static_cast<std::int32_t>(number) & mask(bits > 0)) {}

        [[nodiscard]] std::int32_t fault() const {
            constexpr auto least = std::bit_cast<std::int32_t>(1e-20F);
            constexpr auto most = std::bit_cast<std::int32_t>(1e10F);
            return (mask(weight > 0) & mask(weight < least)) | mask(weight > most) | (joint & ~0xFFFF);
        }

        [[nodiscard]] std::int32_t repeats(const Slot& other) const {
            return mask(joint == other.joint) & mask(weight > 0) & mask(other.weight > 0);
        }

        /// Makes this the stronger. Of equals, the lower joint leads.
        void lead(Slot& other) {
            const std::int32_t swap =
                mask(other.weight > weight) | (mask(other.weight == weight) & mask(other.joint < joint));
            const std::int32_t weights = (weight ^ other.weight) & swap;
            const std::int32_t joints = (joint ^ other.joint) & swap;
            weight ^= weights;
            other.weight ^= weights;
            joint ^= joints;
            other.joint ^= joints;
        }
    };

    std::array<std::int32_t, size> faults_{};
    std::array<std::uint32_t, size> low_joints_{};
    std::array<std::uint32_t, size> high_joints_{};
    std::array<std::array<double, size>, 4> weights_{};
    std::array<double, size> sums_{};
};

} // namespace

void read_influences(Import& file, const Json& spec, Primitive& primitive) {
    const std::vector<WeightSet> sets = read_weight_sets(file, spec["attributes"], primitive.positions.size());
    primitive.influences = large_vector<Influences>(sets.empty() ? 0 : primitive.positions.size());
    std::vector<JointWeight> list;
    InfluenceBatch batch;
    for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
        const std::size_t place = vertex % InfluenceBatch::size;
        if (sets.size() == 1 && place == 0) {
            batch.order(sets[0], vertex, std::min(InfluenceBatch::size, primitive.influences.size() - vertex));
        }
        if (sets.size() == 1 && batch.get(place, primitive.influences[vertex])) {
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
