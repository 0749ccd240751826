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
using Tag = hn::CappedTag<float, most_lanes>;
using Floats = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t lanes = hn::MaxLanes(tag); ///< 16, 8, 4, or without SIMD 1.

struct Vectors {
    Floats x, y, z;
};

struct Quads {
    Floats x, y, z, w;
};

/// One vector for each component, `stride` floats apart.
HWY_INLINE Vectors load_vectors(const float* x, std::size_t stride = lanes) {
    return {hn::LoadU(tag, x), hn::LoadU(tag, x + stride), hn::LoadU(tag, x + 2 * stride)};
}

HWY_INLINE Quads load_quads(const float* x, std::size_t stride = lanes) {
    return {hn::LoadU(tag, x), hn::LoadU(tag, x + stride), hn::LoadU(tag, x + 2 * stride),
            hn::LoadU(tag, x + 3 * stride)};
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

HWY_INLINE Quads normalized(const Quads& q) {
    const Floats factor = hn::Div(hn::Set(tag, 1.0F), hn::Sqrt(dot4(q, q)));
    return {hn::Mul(q.x, factor), hn::Mul(q.y, factor), hn::Mul(q.z, factor), hn::Mul(q.w, factor)};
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
        return normalized(weighted_sum(a, s, b, t));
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

/// Slerp from one key to the next, both of unit length. Most are so near each other that two terms of the series for
/// sin(t a) / sin(a) in powers of cos(a) - 1 are as exact as a float (Eberly, "A Fast and Accurate Algorithm for
/// Computing SLERP", 2011).
class KeySlerp {
public:
    HWY_INLINE explicit KeySlerp(float amount) : from_(terms_for(1 - amount)), to_(terms_for(amount)) {}

    HWY_INLINE Quads operator()(const Quads& a, const Quads& b) const {
        constexpr float least_cosine = 0.98F; // A turn of 23 degrees, where the third term is 2e-7.
        const Floats cosine = dot4(a, b);
        if (HWY_UNLIKELY(!hn::AllTrue(tag, hn::Gt(cosine, hn::Set(tag, least_cosine))))) {
            return Slerp(to_.x)(a, b);
        }
        const Floats x = hn::Sub(cosine, hn::Set(tag, 1.0F));
        return weighted_sum(a, hn::MulAdd(hn::MulAdd(from_.z, x, from_.y), x, from_.x), b,
                            hn::MulAdd(hn::MulAdd(to_.z, x, to_.y), x, to_.x));
    }

private:
    static HWY_INLINE Vectors terms_for(float amount) {
        const Floats t = hn::Set(tag, amount);
        const Floats tt = hn::Mul(t, t);
        const Floats first = hn::Mul(t, hn::MulSub(tt, hn::Set(tag, 1 / 3.0F), hn::Set(tag, 1 / 3.0F)));
        return {t, first, hn::Mul(first, hn::MulSub(tt, hn::Set(tag, 0.1F), hn::Set(tag, 0.4F)))};
    }

    Vectors from_;
    Vectors to_;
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

/// A block is 16 bytes: four lanes of floats.
constexpr std::size_t blocks = lanes / 4;
constexpr hn::CappedTag<float, 4> block_tag;
using Block = hn::Vec<decltype(block_tag)>;

/// Each block comes from `place(block)`.
template <typename D, typename Place>
HWY_INLINE hn::Vec<D> load_blocks(D d, const Place& place, std::size_t first = 0) {
    if constexpr (sizeof(hn::Vec<D>) == 16) {
        return hn::LoadU(d, place(first));
    } else {
        constexpr hn::Half<D> half;
        return hn::Combine(d, load_blocks(half, place, first + sizeof(hn::Vec<D>) / 32),
                           load_blocks(half, place, first));
    }
}

template <typename D, typename Place>
HWY_INLINE void store_blocks(D d, hn::Vec<D> values, const Place& place, std::size_t first = 0) {
    if constexpr (sizeof(values) == 16) {
        hn::StoreU(values, d, place(first));
    } else {
        constexpr hn::Half<D> half;
        store_blocks(half, hn::LowerHalf(values), place, first);
        store_blocks(half, hn::UpperHalf(half, values), place, first + sizeof(values) / 32);
    }
}

/// From a place for each lane, to that of one lane in each block.
template <typename Place>
HWY_INLINE auto in_each_block(const Place& place, std::size_t lane) {
    return [&place, lane](std::size_t block) { return place(4 * block + lane); };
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
    return transposed(load_blocks(tag, in_each_block(place, 0)), load_blocks(tag, in_each_block(place, 1)),
                      load_blocks(tag, in_each_block(place, 2)), load_blocks(tag, in_each_block(place, 3)));
}

template <typename Place>
HWY_INLINE void scatter_quads(const Quads& quads, const Place& place) {
    const Quads rows = transposed(quads.x, quads.y, quads.z, quads.w);
    store_blocks(tag, rows.x, in_each_block(place, 0));
    store_blocks(tag, rows.y, in_each_block(place, 1));
    store_blocks(tag, rows.z, in_each_block(place, 2));
    store_blocks(tag, rows.w, in_each_block(place, 3));
}

#endif

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
