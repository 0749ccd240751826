// From packed keys to a pose with Highway, which compiles this file once for each instruction set and picks at run
// time.
#include "animation/clip_layouts.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/unpack_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include "animation/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

constexpr hn::RebindToSigned<Tag> word_tag;
using Words = hn::Vec<decltype(word_tag)>;
static_assert(std::endian::native == std::endian::little);

constexpr std::size_t run_channels = 3 * PackedKeys::run_curves;

template <typename Number>
HWY_INLINE Words load_words(const Number* first) {
    return hn::PromoteTo(word_tag, hn::LoadU(hn::Rebind<Number, Tag>(), first));
}

HWY_INLINE Floats to_floats(Words words) {
    return hn::ConvertTo(tag, words);
}

/// Where the offsets of as many channels as there are lanes lie in a row.
struct OffsetPlaces {
    std::array<std::size_t, (lanes + 3) / 4> windows; ///< The byte in which each four channels start.
    Words bits;                                       ///< Where each channel starts, counted from that byte.
};

/// For channels that have those codes and start at `bit`, which moves past them. Their widths are summed in the bytes
/// of an integer, eight at a time.
HWY_INLINE OffsetPlaces place_offsets(const std::uint8_t* codes, std::size_t& bit) {
    constexpr std::uint64_t each_byte = 0x0101010101010101U;
    constexpr std::size_t at_once = std::min<std::size_t>(lanes, 8);
    OffsetPlaces out{{}, hn::Zero(word_tag)};
    std::array<std::uint64_t, lanes / at_once> bits{};
    HWY_UNROLL(2)
    for (std::size_t i = 0; i < bits.size(); ++i) {
        std::uint64_t some = 0;
        std::memcpy(&some, codes + i * at_once, at_once);
        const std::uint64_t ends = (some & each_byte * ((1U << PackedKeys::width_bits) - 1)) * each_byte;
        const std::uint64_t starts = (ends << 8U) + bit % 8 * each_byte;
        const std::uint64_t second = starts >> 32U & 0xF8U;
        bits[i] = starts - second * (each_byte << 32U);
        out.windows[2 * i] = bit / 8;
        if constexpr (at_once == 8) {
            out.windows[2 * i + 1] = bit / 8 + second / 8;
        }
        bit += ends >> 56U;
    }
#if HWY_TARGET == HWY_AVX3
    constexpr hn::Full128<std::uint64_t> two;
    const auto both = hn::InsertLane(hn::Set(two, bits[0]), 1, bits[1]);
    out.bits = hn::PromoteTo(word_tag, hn::BitCast(hn::Full128<std::uint8_t>(), both));
#else
    out.bits = load_words(reinterpret_cast<const std::uint8_t*>(bits.data()));
#endif
    return out;
}

struct KnotPair {
    Floats before, after;
};

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Words load_word(const std::uint8_t* first) {
    std::int32_t word = 0;
    std::memcpy(&word, first, sizeof(word));
    return hn::Set(word_tag, word);
}

HWY_INLINE KnotPair read_knots(const std::uint8_t* sizes, std::size_t channel, const std::uint8_t*& row,
                               std::size_t row_bytes) {
    const int size = sizes[channel / 4] >> (channel % 4 * 2) & 3;
    const Words mask = hn::Set(word_tag, (1 << (8 * size)) - 1);
    const KnotPair knots{to_floats(hn::And(load_word(row), mask)),
                         to_floats(hn::And(load_word(row + row_bytes), mask))};
    row += size;
    return knots;
}

HWY_INLINE Words read_words(const std::uint8_t* row, const OffsetPlaces& places) {
    return load_word(row + places.windows[0]);
}

#else

constexpr hn::Repartition<std::uint8_t, Tag> byte_tag;

/// For the sizes of four knots, the bytes that each lane picks of them, and their sum (Lemire, Kurz and Rupp, "Stream
/// VByte", 2018).
struct KnotTable {
    alignas(16) std::array<std::array<std::uint8_t, 16>, 256> picks{};
    std::array<std::uint8_t, 256> sums{};
};

constexpr KnotTable knot_table = [] {
    KnotTable table;
    for (unsigned sizes = 0; sizes < 256; ++sizes) {
        for (unsigned at = 0; at < 16; ++at) {
            table.picks[sizes][at] = at % 4 < (sizes >> (at / 4 * 2) & 3U) ? table.sums[sizes]++ : 0x80;
        }
    }
    return table;
}();

/// From `row` and the one after it. Moves `row` past them.
HWY_INLINE KnotPair read_knots(const std::uint8_t* sizes, std::size_t channel, const std::uint8_t*& row,
                               std::size_t row_bytes) {
    sizes += channel / 4;
    std::array<const std::uint8_t*, blocks> windows{};
    HWY_UNROLL(4)
    for (std::size_t block = 0; block < blocks; ++block) {
        windows[block] = row;
        row += knot_table.sums[sizes[block]];
    }
    const auto picks =
        load_blocks(byte_tag, [sizes](std::size_t block) { return knot_table.picks[sizes[block]].data(); });
    const auto before = load_blocks(byte_tag, [&](std::size_t block) { return windows[block]; });
    const auto after = load_blocks(byte_tag, [&](std::size_t block) { return windows[block] + row_bytes; });
    return {to_floats(hn::BitCast(word_tag, hn::TableLookupBytesOr0(before, picks))),
            to_floats(hn::BitCast(word_tag, hn::TableLookupBytesOr0(after, picks)))};
}

/// Each block loads the 16 bytes that hold its numbers, and each lane picks the four from that of its first bit on.
HWY_INLINE Words read_words(const std::uint8_t* row, const OffsetPlaces& places) {
    const Words picks =
        hn::Add(hn::Mul(hn::ShiftRight<3>(places.bits), hn::Set(word_tag, 0x01010101)), hn::Set(word_tag, 0x03020100));
    const auto bytes = load_blocks(byte_tag, [&](std::size_t block) { return row + places.windows[block]; });
    return hn::BitCast(word_tag, hn::TableLookupBytes(bytes, hn::BitCast(byte_tag, picks)));
}

#endif

/// A run's channels at two keys, in steps.
struct alignas(Floats) KeyPair {
    std::array<float, run_channels + most_lanes> from;
    std::array<float, run_channels + most_lanes> to;
};

/// Reads the channels at the keys on both sides of a moment, one run after another.
class Unpacker {
public:
    HWY_INLINE Unpacker(const PackedKeys& keys, const Moment& moment)
        : origins_(keys[keys.origins].data()), knot_sizes_(keys[keys.knot_sizes].data()),
          knot_row_bytes_(keys.knot_row_bytes), origin_unit_(keys.origin_unit) {
        const std::size_t index = std::min(moment.from, keys.timeline.size() - 2) / PackedKeys::segment_keys;
        const std::size_t first = index * PackedKeys::segment_keys;
        const std::size_t last = std::min(first + PackedKeys::segment_keys, keys.timeline.size() - 1);
        const PackedKeys::Segment& segment = keys[keys.segments][index];
        knots_ = keys[keys.knots].data() + index * knot_row_bytes_;
        codes_ = &keys.bytes[segment.first_byte];
        const auto side = [&](std::size_t key) {
            const bool knot = key == first || key == last;
            const float along = keys.timeline.share(first, key, last);
            return Side{along, PackedKeys::arc(along), knot ? 0 : segment.coarseness,
                        codes_ + keys.origins.count + (knot ? 0 : key - first - 1) * segment.row_bytes};
        };
        from_ = side(moment.from);
        to_ = side(moment.to);
    }

    HWY_INLINE void read(std::size_t channels, KeyPair& out) {
        std::size_t channel = 0;
        for (; channel < channels; channel += lanes) {
            const KnotPair knots = read_knots(knot_sizes_, channel, knots_, knot_row_bytes_);
            const Floats start =
                hn::MulAdd(to_floats(load_words(origins_ + channel)), hn::Set(tag, origin_unit_), knots.before);
            const Floats slope = hn::Sub(knots.after, knots.before);
            const Words code = load_words(reinterpret_cast<const std::int8_t*>(codes_) + channel);
            const Words width = hn::And(code, hn::Set(word_tag, (1 << PackedKeys::width_bits) - 1));
            // 2 to the power of the width, made as a float's exponent.
            const Floats range =
                hn::BitCast(tag, hn::Add(hn::ShiftLeft<23>(width), hn::BitCast(word_tag, hn::Set(tag, 1.0F))));
            const Words largest = hn::Not(hn::Shl(hn::Set(word_tag, -1), width));
            const Floats middle = hn::MulSub(range, hn::Set(tag, 0.5F), hn::Set(tag, 0.5F));
            const Floats height = hn::Mul(to_floats(hn::ShiftRight<PackedKeys::width_bits>(code)), range);
            const OffsetPlaces places = place_offsets(codes_ + channel, bit_);
            const auto in_steps = [&](const Side& side) HWY_ATTR {
                const Words words = read_words(side.row, places);
                const Floats stored =
                    to_floats(hn::And(hn::Shr(words, hn::And(places.bits, hn::Set(word_tag, 7))), largest));
                const Floats offset = hn::Add(stored, hn::MulSub(height, hn::Set(tag, side.arc), middle));
                return hn::MulAdd(offset, hn::Set(tag, side.coarseness),
                                  hn::MulAdd(slope, hn::Set(tag, side.along), start));
            };
            hn::Store(in_steps(from_), tag, &out.from[channel]);
            hn::Store(in_steps(to_), tag, &out.to[channel]);
        }
        hn::Store(hn::Zero(tag), tag, &out.from[channel]);
        hn::Store(hn::Zero(tag), tag, &out.to[channel]);
        origins_ += channels;
        knot_sizes_ += channels / 4;
        codes_ += channels;
    }

private:
    struct Side {
        float along = 0;
        float arc = 0;
        float coarseness = 0; ///< 0 for a knot, which has no row of its own.
        const std::uint8_t* row = nullptr;
    };

    const std::int16_t* origins_;
    const std::uint8_t* knot_sizes_;
    std::size_t knot_row_bytes_;
    float origin_unit_;
    const std::uint8_t* knots_ = nullptr;
    const std::uint8_t* codes_ = nullptr;
    std::size_t bit_ = 0;
    Side from_;
    Side to_;
};

HWY_INLINE void write_identities(std::span<Transform> locals) {
    // Five vectors hold this many.
    constexpr std::size_t some = lanes / 2;
    if (some == 0 || locals.size() < some) {
        std::ranges::fill(locals, Transform());
        return;
    }
    static constexpr auto identities = [] {
        std::array<float, 5 * lanes> floats{};
        for (std::size_t i = 0; i < floats.size(); ++i) {
            floats[i] = i % transform_floats < w_and_scale ? 0 : 1;
        }
        return floats;
    }();
    for (std::size_t node = 0; node < locals.size(); node += some) {
        auto* const out = reinterpret_cast<float*>(&locals[std::min(node, locals.size() - some)]);
        HWY_UNROLL(5)
        for (std::size_t i = 0; i < identities.size(); i += lanes) {
            hn::StoreU(hn::LoadU(tag, &identities[i]), tag, out + i);
        }
    }
}

/// Writes four floats for each. After a translation comes 0, the x of a rotation that is not yet written.
template <std::size_t Width>
HWY_INLINE void write_short(std::span<const PackedKeys::ShortStill<Width>> stills, float step, float* pose) {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (Width == 3) { // With its place, each fills a block.
        const Words three = hn::Set(word_tag, 3);
        const Floats units = hn::IfThenZeroElse(
            hn::RebindMask(tag, hn::Eq(hn::And(hn::Iota(word_tag, 0), three), three)), hn::Set(tag, step));
        for (std::size_t next = 0; next < stills.size() && stills.size() >= blocks; next += blocks) {
            const auto* const first = &stills[std::min(next, stills.size() - blocks)];
            store_blocks(tag, hn::Mul(to_floats(load_words(reinterpret_cast<const std::int16_t*>(first))), units),
                         [&](std::size_t block) { return pose + first[block].place; });
        }
        stills = stills.first(stills.size() < blocks ? stills.size() : 0);
    }
#endif
    constexpr hn::CappedTag<float, 4> four;
    constexpr hn::Rebind<std::int16_t, decltype(four)> shorts;
    for (std::size_t i = 0; i < 4; i += hn::MaxLanes(four)) {
        const auto unit = hn::IfThenElseZero(hn::FirstN(four, Width - i), hn::Set(four, step));
        for (const PackedKeys::ShortStill<Width>& still : stills) {
            const auto numbers = hn::LoadU(shorts, reinterpret_cast<const std::int16_t*>(&still) + i);
            const auto value = hn::ConvertTo(four, hn::PromoteTo(hn::RebindToSigned<decltype(four)>(), numbers));
            hn::StoreU(hn::Mul(value, unit), four, pose + still.place + i);
        }
    }
}

HWY_INLINE void write_stills(const PackedKeys& keys, float* pose) {
    write_short(keys[keys.short_moves], keys.short_move_unit, pose);
    write_short(keys[keys.short_turns], PackedKeys::short_turn_unit, pose);
    for (const auto& [value, place] : keys[keys.still_vectors]) {
        std::memcpy(pose + place, value.data(), sizeof(value));
    }
    for (const auto& [value, place] : keys[keys.still_turns]) {
        std::memcpy(pose + place, value.data(), sizeof(value));
    }
}

HWY_INLINE Quads turns_of(const Vectors& in_steps, Floats step) {
    const Floats one = hn::Set(tag, 1.0F);
    const Floats factor = hn::Div(hn::Set(tag, 2.0F), hn::MulAdd(dot(in_steps, in_steps), hn::Mul(step, step), one));
    const Floats scale = hn::Mul(factor, step);
    return {hn::Mul(in_steps.x, scale), hn::Mul(in_steps.y, scale), hn::Mul(in_steps.z, scale), hn::Sub(factor, one)};
}

HWY_INLINE void write_turns(std::span<const PackedKeys::Curve> curves, const KeyPair& pair, float amount, float* pose) {
    const KeySlerp slerp(amount);
    const auto turns = [&](std::size_t first, Floats steps) HWY_ATTR {
        return slerp(turns_of(load_vectors(&pair.from[first], curves.size()), steps),
                     turns_of(load_vectors(&pair.to[first], curves.size()), steps));
    };
    const auto* const steps = reinterpret_cast<const float*>(curves.data());
    if (curves.size() >= lanes) {
        for (std::size_t next = 0; next < curves.size(); next += lanes) {
            const std::size_t first = std::min(next, curves.size() - lanes);
            scatter_quads(turns(first, hn::LoadU(tag, steps + first)),
                          [&](std::size_t i) { return pose + curves[first + i].place(); });
        }
    } else if (!curves.empty()) {
        std::array<float, 4> unused{};
        scatter_quads(turns(0, hn::IfThenElseZero(hn::FirstN(tag, curves.size()), hn::LoadU(tag, steps))),
                      [&](std::size_t i) { return i < curves.size() ? pose + curves[i].place() : unused.data(); });
    }
}

/// The run's curves from `first` on.
HWY_INLINE void write_vectors(std::span<const PackedKeys::Curve> run, std::size_t first, const KeyPair& pair,
                              float amount, float* pose) {
    constexpr hn::CappedTag<float, 4> four;
    for (std::size_t curve = first; curve < run.size(); ++curve) {
        std::array<float, 4> value{};
        for (std::size_t i = 0; i < 3; i += hn::MaxLanes(four)) {
            const auto from = hn::LoadU(four, &pair.from[3 * curve + i]);
            const auto steps =
                hn::MulAdd(hn::Sub(hn::LoadU(four, &pair.to[3 * curve + i]), from), hn::Set(four, amount), from);
            hn::StoreU(hn::Mul(steps, hn::Set(four, run[curve].step)), four, &value[i]);
        }
        std::memcpy(pose + run[curve].place(), value.data(), sizeof(glm::vec3));
    }
}

/// The channels are read in other pieces than they were written in, so they must first reach memory. Writing what
/// stands still fills that wait.
HWY_FLATTEN void packed_kernel(const PackedKeys& keys, float time, std::span<Transform> locals) {
    auto* const pose = reinterpret_cast<float*>(locals.data());
    const Moment moment = keys.timeline.find(time);
    Unpacker unpacker(keys, moment);
    write_identities(locals);
    const std::span<const PackedKeys::Curve> curves = keys[keys.curves];
    KeyPair pair; // NOLINT(cppcoreguidelines-pro-type-member-init): written before it is read.
    for (std::size_t first = 0; first == 0 || first < curves.size(); first += PackedKeys::run_curves) {
        const auto run = curves.subspan(first, std::min(PackedKeys::run_curves, curves.size() - first));
        unpacker.read(3 * run.size(), pair);
        if (first == 0) {
            write_stills(keys, pose);
        }
        const std::size_t turns = keys.turns_in_run(first);
        write_turns(run.first(turns), pair, moment.amount, pose);
        write_vectors(run, turns, pair, moment.amount, pose);
    }
}

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(packed_kernel);

void sample_keys(const PackedKeys& keys, float time, std::span<Transform> locals) {
    HWY_DYNAMIC_DISPATCH(packed_kernel)(keys, time, locals);
}

} // namespace sinew
#endif
