// From exact keys to a pose with Highway, which compiles this file once for each instruction set and picks at run time.
#include "animation/clip_layouts.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/sample_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include "animation/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

HWY_INLINE void lerp_fours(const float* from, const float* to, float amount, std::span<const Place> places,
                           float* pose) {
    constexpr hn::CappedTag<float, 4> four;
    const auto along = hn::Set(four, amount);
    for (const Place place : places) {
        for (std::size_t i = 0; i < 4; i += hn::MaxLanes(four)) {
            const auto a = hn::LoadU(four, from + i);
            hn::StoreU(hn::MulAdd(hn::Sub(hn::LoadU(four, to + i), a), along, a), four, pose + place + i);
        }
        from += 4;
        to += 4;
    }
}

HWY_FLATTEN void exact_kernel(const ExactKeys& keys, float time, std::span<Transform> locals) {
    // The first search waits on a division, which the copy hides.
    const Moment first_moment = keys.blocks.empty() ? Moment() : keys.blocks[0].timeline.find(time);
    std::ranges::copy(keys.still, locals.begin());
    auto* const pose = reinterpret_cast<float*>(locals.data());
    for (const ExactKeys::Block& block : keys.blocks) {
        const Moment moment = &block == keys.blocks.data() ? first_moment : block.timeline.find(time);
        const Lanes* from = &block.rows[moment.from * block.row_size];
        const Lanes* to = &block.rows[moment.to * block.row_size];
        const std::span<const Place> turns = block.turns;
        if (!block.vectors.empty()) {
            lerp_fours(from[turns.size() / 2].values.data(), to[turns.size() / 2].values.data(), moment.amount,
                       block.vectors, pose);
        }
        const KeySlerp slerp(moment.amount);
        for (std::size_t turn = 0; turn < turns.size(); turn += lanes) {
            const std::size_t first = turn / group_size * 4;
            scatter_quads(slerp(load_quads(&from[first].values[turn % group_size], group_size),
                                load_quads(&to[first].values[turn % group_size], group_size)),
                          [places = &turns[turn], pose](std::size_t i) { return pose + places[i]; });
        }
    }
}

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(exact_kernel);

void sample_keys(const ExactKeys& keys, float time, std::span<Transform> locals) {
    HWY_DYNAMIC_DISPATCH(exact_kernel)(keys, time, locals);
}

} // namespace sinew
#endif
