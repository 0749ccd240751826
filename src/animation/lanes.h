// What the SIMD kernels share. Highway includes it once for each instruction set, which its guard must allow.
#if defined(SINEW_ANIMATION_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_ANIMATION_LANES_H
#undef SINEW_ANIMATION_LANES_H
#else
#define SINEW_ANIMATION_LANES_H
#endif

#include "animation/prepared_layouts.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, group_size>;
using Floats = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t lanes = hn::MaxLanes(tag); ///< 8, 4, or without SIMD 1.

struct Vectors {
    Floats x, y, z;
};

struct Quads {
    Floats x, y, z, w;
};

/// The lanes of a group from `lane` on.
HWY_INLINE Floats load_lanes(const Lanes& group, std::size_t lane) {
    return hn::Load(tag, &group.values[lane]);
}

HWY_INLINE Vectors load_vectors(const Lanes* xyz, std::size_t lane) {
    return {load_lanes(xyz[0], lane), load_lanes(xyz[1], lane), load_lanes(xyz[2], lane)};
}

HWY_INLINE Quads load_quads(const Lanes* xyzw, std::size_t lane) {
    return {load_lanes(xyzw[0], lane), load_lanes(xyzw[1], lane), load_lanes(xyzw[2], lane), load_lanes(xyzw[3], lane)};
}

template <typename A, typename B>
HWY_INLINE Floats dot(const A& a, const B& b) {
    return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, hn::Mul(a.z, b.z)));
}

HWY_INLINE Floats dot4(const Quads& a, const Quads& b) {
    return hn::Add(hn::MulAdd(a.x, b.x, hn::Mul(a.y, b.y)), hn::MulAdd(a.z, b.z, hn::Mul(a.w, b.w)));
}

/// s a + t b
HWY_INLINE Quads weighted_sum(const Quads& a, Floats s, const Quads& b, Floats t) {
    return {hn::MulAdd(a.x, s, hn::Mul(b.x, t)), hn::MulAdd(a.y, s, hn::Mul(b.y, t)),
            hn::MulAdd(a.z, s, hn::Mul(b.z, t)), hn::MulAdd(a.w, s, hn::Mul(b.w, t))};
}

HWY_INLINE Floats lerped(Floats a, Floats b, Floats amount) {
    return hn::MulAdd(hn::Sub(b, a), amount, a);
}

/// Slerp is a normalised lerp by another amount. With u = 2 amount - 1 and the angle a between the quaternions, that is
/// (1 + tan(u a / 2) / tan(a / 2)) / 2. This holds it as a polynomial in 1 - cos(a), whose terms are a minimax fit that
/// keeps the rotation within 3e-6 radians.
class Slerp {
public:
    /// From 0 to 1.
    HWY_INLINE explicit Slerp(Floats amount) : amount_(amount) {
        const Floats u = hn::Sub(hn::Add(amount, amount), hn::Set(tag, 1.0F));
        const Floats uu = hn::Mul(u, u);
        const Floats bulge = hn::MulSub(u, uu, u);
        first_ = hn::Mul(bulge, series(uu, 0.083417487F));
        second_ = hn::Mul(bulge, series(uu, 0.016001682F, 0.01575019F));
        third_ = hn::Mul(bulge, series(uu, 0.0070828951F, 0.0093671411F, 0.0059597201F));
        fourth_ = hn::Mul(bulge, series(uu, -0.0020546484F, -0.0022271968F, -0.0042696274F, -0.0011000631F));
        fifth_ = hn::Mul(bulge, series(uu, 0.0028458241F, 0.0038091106F, 0.0042757156F, 0.0037959049F));
    }

    /// The shorter way from `a` to `b`.
    HWY_INLINE Quads operator()(const Quads& a, const Quads& b) const {
        const Floats one = hn::Set(tag, 1.0F);
        const Floats cosine = dot4(a, b);
        const Floats y = hn::Sub(one, hn::Abs(cosine));
        const Floats yy = hn::Mul(y, y);
        const Floats high = hn::MulAdd(hn::MulAdd(fifth_, y, fourth_), yy, hn::MulAdd(third_, y, second_));
        const Floats along = hn::MulAdd(high, yy, hn::MulAdd(first_, y, amount_));
        const Floats s = hn::Sub(one, along);
        const Floats t = hn::Xor(along, hn::And(cosine, hn::SignBit(tag)));
        const Quads q = weighted_sum(a, s, b, t);
        const Floats factor = hn::Div(one, hn::Sqrt(dot4(q, q)));
        return {hn::Mul(q.x, factor), hn::Mul(q.y, factor), hn::Mul(q.z, factor), hn::Mul(q.w, factor)};
    }

private:
    template <typename... Rest>
    static HWY_INLINE Floats series([[maybe_unused]] Floats x, float term, Rest... rest) {
        if constexpr (sizeof...(rest) == 0) {
            return hn::Set(tag, term);
        } else {
            return hn::MulAdd(series(x, rest...), x, hn::Set(tag, term));
        }
    }

    Floats amount_, first_, second_, third_, fourth_, fifth_;
};

#if HWY_TARGET == HWY_SCALAR

template <typename Place>
HWY_INLINE Quads gather_quads(const Place& place) {
    const float* at = place(0);
    return {hn::Set(tag, at[0]), hn::Set(tag, at[1]), hn::Set(tag, at[2]), hn::Set(tag, at[3])};
}

template <typename Place>
HWY_INLINE void scatter_quads(const Quads& quads, const Place& place) {
    hn::StoreInterleaved4(quads.x, quads.y, quads.z, quads.w, tag, place(0));
}

#else

/// The last block of four lanes starts this far after the first.
constexpr std::size_t second_block = lanes - 4;

template <typename D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const hn::TFromD<D>* first, [[maybe_unused]] const hn::TFromD<D>* second) {
    if constexpr (sizeof(hn::Vec<D>) == 16) {
        return hn::LoadU(d, first);
    } else {
        return hn::Combine(d, hn::LoadU(hn::Half<D>(), second), hn::LoadU(hn::Half<D>(), first));
    }
}

template <typename D>
HWY_INLINE void store_blocks(D d, hn::Vec<D> blocks, float* first, [[maybe_unused]] float* second) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        hn::StoreU(blocks, d, first);
    } else {
        hn::StoreU(hn::LowerHalf(blocks), hn::Half<D>(), first);
        hn::StoreU(hn::UpperHalf(hn::Half<D>(), blocks), hn::Half<D>(), second);
    }
}

/// Transposes four by four within each block.
HWY_INLINE Quads transposed(Floats a, Floats b, Floats c, Floats d) {
    const Floats low_ac = hn::InterleaveLower(tag, a, c);
    const Floats low_bd = hn::InterleaveLower(tag, b, d);
    const Floats high_ac = hn::InterleaveUpper(tag, a, c);
    const Floats high_bd = hn::InterleaveUpper(tag, b, d);
    return {hn::InterleaveLower(tag, low_ac, low_bd), hn::InterleaveUpper(tag, low_ac, low_bd),
            hn::InterleaveLower(tag, high_ac, high_bd), hn::InterleaveUpper(tag, high_ac, high_bd)};
}

/// Each lane takes the four floats at `place(lane)`.
template <typename Place>
HWY_INLINE Quads gather_quads(const Place& place) {
    return transposed(
        load_blocks(tag, place(0), place(second_block)), load_blocks(tag, place(1), place(second_block + 1)),
        load_blocks(tag, place(2), place(second_block + 2)), load_blocks(tag, place(3), place(second_block + 3)));
}

template <typename Place>
HWY_INLINE void scatter_quads(const Quads& quads, const Place& place) {
    const Quads rows = transposed(quads.x, quads.y, quads.z, quads.w);
    store_blocks(tag, rows.x, place(0), place(second_block));
    store_blocks(tag, rows.y, place(1), place(second_block + 1));
    store_blocks(tag, rows.z, place(2), place(second_block + 2));
    store_blocks(tag, rows.w, place(3), place(second_block + 3));
}

#endif

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
