// Highway compiles this file once for each instruction set, and picks at run time.
#include "scene/influence_order.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/influence_order_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// One of the four influences, of each of several vertices.
template <typename Floats>
struct InfluenceSlot {
    static constexpr Floats floats{};
    static constexpr hn::RebindToSigned<Floats> numbers{};

    hn::Vec<Floats> weight;
    hn::Vec<decltype(numbers)> joint;

    /// Clears what has no weight, and gives it a joint below 0 that no other slot has. Returns where it is unusual.
    HWY_INLINE auto tidy(int slot) {
        const auto is_none = hn::Le(weight, hn::Zero(floats));
        const auto is_ordinary =
            hn::And(hn::And(hn::Ge(weight, hn::Set(floats, 1e-20F)), hn::Le(weight, hn::Set(floats, 1e10F))),
                    hn::RebindMask(floats, hn::Eq(hn::ShiftRight<16>(joint), hn::Zero(numbers))));
        weight = hn::IfThenElseZero(is_ordinary, weight);
        joint = hn::IfThenElse(hn::RebindMask(numbers, is_ordinary), joint, hn::Set(numbers, -1 - slot));
        return hn::Not(hn::Or(is_none, is_ordinary));
    }

    [[nodiscard]] HWY_INLINE auto repeats(const InfluenceSlot& other) const {
        return hn::RebindMask(floats, hn::Eq(joint, other.joint));
    }

    /// Makes this the stronger. Of equals, the lower joint leads.
    HWY_INLINE void lead(InfluenceSlot& other) {
        const auto swap =
            hn::Or(hn::RebindMask(numbers, hn::Gt(other.weight, weight)),
                   hn::And(hn::RebindMask(numbers, hn::Eq(other.weight, weight)), hn::Lt(other.joint, joint)));
        const InfluenceSlot own = *this;
        weight = hn::Max(own.weight, other.weight);
        joint = hn::IfThenElse(swap, other.joint, own.joint);
        other.weight = hn::Min(own.weight, other.weight);
        other.joint = hn::IfThenElse(swap, own.joint, other.joint);
    }
};

/// For as many vertices as `floats` has lanes.
template <typename Floats>
HWY_INLINE void order_influences(Floats floats, const std::uint32_t* joints, const glm::vec4* weights,
                                 Influences* out) {
    constexpr hn::RebindToSigned<Floats> numbers;
    constexpr std::size_t count = hn::MaxLanes(Floats());
    InfluenceSlot<Floats> a;
    InfluenceSlot<Floats> b;
    InfluenceSlot<Floats> c;
    InfluenceSlot<Floats> d;
    hn::LoadInterleaved4(floats, &weights->x, a.weight, b.weight, c.weight, d.weight);
    hn::LoadInterleaved4(numbers, reinterpret_cast<const std::int32_t*>(joints), a.joint, b.joint, c.joint, d.joint);
    auto faults = hn::Or(hn::Or(a.tidy(0), b.tidy(1)), hn::Or(c.tidy(2), d.tidy(3)));
    faults = hn::Or(faults, hn::Or(hn::Or(a.repeats(b), a.repeats(c)), a.repeats(d)));
    faults = hn::Or(faults, hn::Or(hn::Or(b.repeats(c), b.repeats(d)), c.repeats(d)));
    a.lead(b);
    c.lead(d);
    a.lead(c);
    b.lead(d);
    b.lead(c);
    std::array<glm::vec4, count> sorted;
    std::array<std::array<std::int32_t, count>, 2> pairs;
    const auto pair = [&](auto low, auto high) {
        return hn::Or(hn::Max(low, hn::Zero(numbers)), hn::ShiftLeft<16>(hn::Max(high, hn::Zero(numbers))));
    };
    hn::StoreU(pair(a.joint, b.joint), numbers, pairs[0].data());
    hn::StoreU(pair(c.joint, d.joint), numbers, pairs[1].data());
    hn::StoreInterleaved4(hn::IfThenZeroElse(faults, a.weight), b.weight, c.weight, d.weight, floats, &sorted[0].x);
    for (std::size_t i = 0; i < count; ++i) {
        const glm::dvec4 four = sorted[i];
        out[i].joints = std::bit_cast<std::array<std::uint16_t, 4>>(std::array{pairs[0][i], pairs[1][i]});
        out[i].weights = four / (four.x + four.y + four.z + four.w + 1e-300); // That changes only a sum of 0.
    }
}

void influences_kernel(const std::uint32_t* joints, const glm::vec4* weights, std::span<Influences> out) {
    constexpr hn::CappedTag<float, 8> many;
    constexpr std::size_t step = hn::MaxLanes(many);
    for (std::size_t next = 0; out.size() >= step && next < out.size(); next += step) {
        const std::size_t at = std::min(next, out.size() - step);
        order_influences(many, joints + 4 * at, weights + at, &out[at]);
    }
}

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(influences_kernel);

void set_ordinary_influences(std::span<const std::uint32_t> joints, std::span<const glm::vec4> weights,
                             std::span<Influences> out) {
    HWY_DYNAMIC_DISPATCH(influences_kernel)(joints.data(), weights.data(), out);
}

} // namespace sinew
#endif
