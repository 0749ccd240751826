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
HWY_INLINE hn::Vec<D> load_blocks(D d, const float* first, [[maybe_unused]] const float* second) {
    if constexpr (hn::MaxLanes(D()) == 4) {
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
