// From keys to a pose with Highway, which compiles this file once for each instruction set and picks at run time.
#include "animation/clip_layouts.h"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/sample_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include "animation/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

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
            scatter_quads(slerp(load_quads(from + first, turn % group_size), load_quads(to + first, turn % group_size)),
                          [places = &turns[turn], pose](std::size_t i) { return pose + places[i]; });
        }
    }
}

constexpr hn::RebindToUnsigned<Tag> word_tag;
using Words = hn::Vec<decltype(word_tag)>;
static_assert(std::endian::native == std::endian::little);

/// Where some of eight numbers lie in a row of bits.
class Fields {
public:
    /// Those from `lane` on, of the eight that have these widths and start at that bit.
    HWY_INLINE Fields(const std::uint8_t* widths, std::uint32_t bit, std::size_t lane) {
        constexpr std::uint64_t each_byte = 0x0101010101010101U;
        constexpr hn::Rebind<std::uint8_t, Tag> byte_tag;
        std::uint64_t all = 0;
        std::memcpy(&all, widths, sizeof(all));
        const std::uint64_t starts = ((all << 8U) + bit % 8) * each_byte; // Each byte is the sum of those up to it.
        end_ = bit / 8 * 8 + static_cast<std::uint32_t>((starts >> 56U) + (all >> 56U));
        first_byte_ = bit / 8 + (starts >> (8 * lane) & 0xFFU) / 8;
        second_byte_ = bit / 8 + (starts >> (8 * (lane + lanes / 8 * 4)) & 0xFFU) / 8;
        const Words at =
            hn::PromoteTo(word_tag, hn::LoadU(byte_tag, reinterpret_cast<const std::uint8_t*>(&starts) + lane));
        shifts_ = hn::And(at, hn::Set(word_tag, 7));
        ranges_ = hn::Shl(hn::Set(word_tag, 1), hn::PromoteTo(word_tag, hn::LoadU(byte_tag, widths + lane)));
#if HWY_TARGET != HWY_SCALAR
        const Words byte = hn::ShiftRight<3>(at);
        alignas(16) static constexpr std::array<std::uint32_t, 4> lowest{0, 0x04040404U, 0x08080808U, 0x0C0C0C0CU};
        const Words firsts = hn::Sub(byte, hn::Broadcast<0>(byte));
        picks_ = hn::Add(hn::TableLookupBytes(firsts, hn::LoadDup128(word_tag, lowest.data())),
                         hn::Set(word_tag, 0x03020100U));
#endif
    }

    /// The bit after all eight.
    [[nodiscard]] std::uint32_t end() const {
        return end_;
    }

    [[nodiscard]] HWY_INLINE Floats halves() const {
        return to_floats(hn::ShiftRight<1>(ranges_));
    }

    [[nodiscard]] HWY_INLINE Floats read(const std::uint8_t* row) const {
#if HWY_TARGET == HWY_SCALAR
        std::uint32_t word = 0;
        std::memcpy(&word, row + first_byte_, sizeof(word));
        const Words words = hn::Set(word_tag, word);
#else
        // Each block of four lanes loads the 16 bytes that hold its numbers, and each lane picks its own four of them.
        constexpr hn::Repartition<std::uint8_t, Tag> bytes_tag;
        const auto window = load_blocks(bytes_tag, row + first_byte_, row + second_byte_);
        const Words words = hn::BitCast(word_tag, hn::TableLookupBytes(window, hn::BitCast(bytes_tag, picks_)));
#endif
        return to_floats(hn::And(hn::Shr(words, shifts_), hn::Sub(ranges_, hn::Set(word_tag, 1))));
    }

private:
    static HWY_INLINE Floats to_floats(Words words) {
        return hn::ConvertTo(tag, hn::BitCast(hn::RebindToSigned<Tag>(), words));
    }

    Words picks_ = hn::Zero(word_tag);
    Words shifts_;
    Words ranges_;
    std::size_t first_byte_ = 0;
    std::size_t second_byte_ = 0;
    std::uint32_t end_ = 0;
};

/// A group's curves at two keys, one component after another.
struct alignas(Lanes) KeyPair {
    std::array<float, 3 * group_size> from;
    std::array<float, 3 * group_size> to;
};

/// Reads the curves at the keys on both sides of a moment, one group after another.
class Unpacker {
public:
    HWY_INLINE Unpacker(const PackedKeys& keys, const Moment& moment) {
        const std::size_t index = std::min(moment.from, keys.timeline.size() - 2) / PackedKeys::segment_keys;
        const std::size_t first = index * PackedKeys::segment_keys;
        const std::size_t last = std::min(first + PackedKeys::segment_keys, keys.timeline.size() - 1);
        const PackedKeys::Segment& segment = keys.segments[index];
        before_ = &keys.knots[index * keys.knot_row_bytes];
        after_ = before_ + keys.knot_row_bytes;
        widths_ = &keys.offsets[segment.first_byte];
        const std::uint8_t* rows = widths_ + keys.groups.size() * sizeof(PackedKeys::Widths);
        const auto side = [&](std::size_t key) {
            const bool knot = key == first || key == last;
            return Side{keys.timeline.share(first, key, last), knot ? 0 : segment.coarseness,
                        rows + (knot ? 0 : key - first - 1) * segment.row_bytes};
        };
        from_ = side(moment.from);
        to_ = side(moment.to);
    }

    HWY_INLINE void next(const PackedKeys::Group& group, KeyPair& out) {
        for (std::size_t component = 0; component < 3; ++component, widths_ += group_size) {
            for (std::size_t lane = 0; lane < group_size; lane += lanes) {
                const Fields knots(group.knot_widths[component].data(), knot_bit_, lane);
                const Floats before = knots.read(before_);
                const Floats after = knots.read(after_);
                const Fields offsets(widths_, bit_, lane);
                const Floats steps = hn::LoadU(tag, &group.steps[lane]);
                const Floats origins = hn::LoadU(tag, &group.origins[component][lane]);
                hn::Store(hn::MulAdd(in_steps(from_, before, after, offsets), steps, origins), tag,
                          &out.from[component * group_size + lane]);
                hn::Store(hn::MulAdd(in_steps(to_, before, after, offsets), steps, origins), tag,
                          &out.to[component * group_size + lane]);
                if (lane + lanes == group_size) {
                    knot_bit_ = knots.end();
                    bit_ = offsets.end();
                }
            }
        }
    }

private:
    struct Side {
        float along = 0;
        float coarseness = 0; ///< 0 for a knot, which has no row of its own.
        const std::uint8_t* row = nullptr;
    };

    static HWY_INLINE Floats in_steps(const Side& side, Floats before, Floats after, const Fields& offsets) {
        return hn::MulAdd(hn::Sub(offsets.read(side.row), offsets.halves()), hn::Set(tag, side.coarseness),
                          lerped(before, after, hn::Set(tag, side.along)));
    }

    const std::uint8_t* before_ = nullptr;
    const std::uint8_t* after_ = nullptr;
    const std::uint8_t* widths_ = nullptr;
    std::uint32_t knot_bit_ = 0;
    std::uint32_t bit_ = 0;
    Side from_;
    Side to_;
};

HWY_INLINE Quads turns_of(const float* first) {
    const Vectors parameters{hn::Load(tag, first), hn::Load(tag, first + group_size),
                             hn::Load(tag, first + 2 * group_size)};
    const Floats one = hn::Set(tag, 1.0F);
    const Floats factor = hn::Div(hn::Set(tag, 2.0F), hn::Add(dot(parameters, parameters), one));
    return {hn::Mul(parameters.x, factor), hn::Mul(parameters.y, factor), hn::Mul(parameters.z, factor),
            hn::Sub(factor, one)};
}

HWY_INLINE void write_stills(const PackedKeys& keys, std::span<Transform> locals) {
    static constexpr std::array<float, transform_floats> identity{0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    auto* const pose = reinterpret_cast<float*>(locals.data());
    for (Transform& local : locals) {
        for (std::size_t lane = 0; lane < group_size; lane += lanes) {
            hn::StoreU(hn::LoadU(tag, &identity[lane]), tag, &local.translation.x + lane);
        }
        std::memcpy(&local.scale.y, &identity[group_size], 2 * sizeof(float));
    }
    for (const auto& [place, value] : keys.still_vectors) {
        std::memcpy(pose + place, value.data(), sizeof(value));
    }
    for (const auto& [place, value] : keys.still_turns) {
        std::memcpy(pose + place, value.data(), sizeof(value));
    }
}

/// The group's first `turns` curves are rotations, and the rest of its `curves` are vectors.
HWY_INLINE void write_curves(const PackedKeys::Group& group, const KeyPair& pair, std::size_t turns, std::size_t curves,
                             const KeySlerp& slerp, float amount, float* pose) {
    std::array<float, 4> unused{};
    for (std::size_t lane = 0; lane < std::min(turns, group_size); lane += lanes) {
        scatter_quads(slerp(turns_of(&pair.from[lane]), turns_of(&pair.to[lane])),
                      [&](std::size_t i) { return lane + i < turns ? pose + group.places[lane + i] : unused.data(); });
    }
    for (std::size_t lane = turns; lane < std::min(curves, group_size); ++lane) {
        for (std::size_t component = 0; component < 3; ++component) {
            const std::size_t at = component * group_size + lane;
            pose[group.places[lane] + component] = pair.from[at] + (pair.to[at] - pair.from[at]) * amount;
        }
    }
}

HWY_FLATTEN void packed_kernel(const PackedKeys& keys, float time, std::span<Transform> locals) {
    const Moment moment = keys.timeline.find(time);
    Unpacker unpacker(keys, moment);
    write_stills(keys, locals);
    // Several groups are read before any is used, so that neither loop waits for the other's results.
    std::array<KeyPair, 16> pairs;
    for (std::span<const PackedKeys::Group> left = keys.groups; !left.empty();) {
        const std::size_t count = std::min(pairs.size(), left.size());
        for (std::size_t i = 0; i < count; ++i) {
            unpacker.next(left[i], pairs[i]);
        }
        const KeySlerp slerp(moment.amount);
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t done = (keys.groups.size() - left.size() + i) * group_size;
            write_curves(left[i], pairs[i], std::max<std::size_t>(keys.turn_count, done) - done,
                         keys.curve_count - done, slerp, moment.amount, &locals[0].translation.x);
        }
        left = left.subspan(count);
    }
}

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(exact_kernel);
HWY_EXPORT(packed_kernel);

void sample_keys(const ExactKeys& keys, float time, std::span<Transform> locals) {
    HWY_DYNAMIC_DISPATCH(exact_kernel)(keys, time, locals);
}

void sample_keys(const PackedKeys& keys, float time, std::span<Transform> locals) {
    HWY_DYNAMIC_DISPATCH(packed_kernel)(keys, time, locals);
}

} // namespace sinew
#endif
