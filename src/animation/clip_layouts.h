// How a prepared clip lies in memory. Only the tracks that change are played, eight at a time, over a copy of all that
// stands still.
#pragma once

#include "animation/timeline.h"

#include <sinew/prepared.h>

#include <bit>
#include <optional>
#include <variant>

namespace sinew {

inline constexpr std::size_t group_size = 8;

/// One number for each of a group of tracks.
struct alignas(32) Lanes {
    std::array<float, group_size> values{};
};

/// Where a value lies in a pose's transforms, counted in floats.
using Place = std::uint32_t;

/// A `Transform` is read and written as three overlapping fours, which start at these of its ten floats.
enum TransformPart : Place { translation_and_x = 0, rotation_xyzw = 3, w_and_scale = 6, transform_floats = 10 };
static_assert(sizeof(Transform) == 40 && offsetof(Transform, rotation) == 12 && offsetof(glm::quat, w) == 12);

struct ExactKeys {
    /// Tracks that have a key at each of the same times. A key's row holds four `Lanes` for each eight rotations, a
    /// component in each; then four floats for each translation or scale, one of them the still rotation's.
    struct Block {
        Timeline timeline;
        std::vector<Place> turns;   ///< The last one fills any spare lanes.
        std::vector<Place> vectors; ///< No later block has any, once one has turns.
        std::size_t row_size = 0;
        std::vector<Lanes> rows;
    };

    std::vector<Transform> still;
    std::vector<Block> blocks;
};

/// Each track is a curve of three channels, which count its own step: a vector, or a rotation's modified Rodrigues
/// parameters, xyz / (1 + w). Every `segment_keys`-th key is a knot, stored in whole bytes. A key between two knots is
/// stored as its offset from an arc that joins them, in as many bits as that channel needs in that segment.
struct PackedKeys {
    static constexpr std::size_t segment_keys = 16;
    static constexpr std::size_t run_curves = 128; ///< That are unpacked at a time.
    static constexpr int widest = 24;              ///< Bits, so that a float holds the number and four bytes cover it.
    static constexpr int width_bits = 5;           ///< The low ones of a channel's code. The rest are its arc's height.
    static constexpr std::size_t overread = 80;    ///< Bytes that lanes past the last channel may read.
    static constexpr float short_turn_unit = 1.0F / 32767;

    /// The low bits of the step are the place.
    struct Curve {
        static constexpr Place places = 1U << 20U;

        float step = 0;

        [[nodiscard]] Place place() const { return std::bit_cast<Place>(step) % places; }
    };

    /// At `first_byte` stands a code for each channel, and then a row for each key between the knots. A row holds an
    /// offset for each channel, plus half of the largest that its width allows, and ends on a whole byte.
    struct Segment {
        std::uint32_t first_byte = 0;
        std::uint32_t row_bytes = 0;
        float coarseness = 1; ///< The steps in one unit of an offset.
    };

    /// A value that neither changes nor is the identity's.
    template <std::size_t Width>
    struct Still {
        std::array<float, Width> value{};
        Place place = 0;
    };

    /// The same for a translation or a rotation, where 16 bits are enough.
    template <std::size_t Width>
    struct ShortStill {
        std::array<std::int16_t, Width> value{};
        std::uint16_t place = 0;
    };

    /// An array within `bytes`.
    template <typename Item>
    struct Slice {
        std::uint32_t first_byte = 0;
        std::uint32_t count = 0;
    };

    template <typename Item>
    [[nodiscard]] std::span<const Item> operator[](Slice<Item> slice) const {
        return {reinterpret_cast<const Item*>(bytes.data() + slice.first_byte), slice.count};
    }

    /// An arc of height 1, that far `along` from knot to knot, as a share of its offsets' range.
    [[nodiscard]] static float arc(float along) { return 2 * along * (1 - along); }

    /// Of the run that starts with that curve. Its channels are its rotations' x, their y and their z, and then its
    /// vectors, one after another.
    [[nodiscard]] std::size_t turns_in_run(std::size_t first) const {
        return std::min(std::max<std::size_t>(turn_count, first) - first, run_curves);
    }

    Timeline timeline;            ///< Of two keys or more.
    std::uint32_t turn_count = 0; ///< The curves of rotations, which come first.
    std::uint32_t knot_row_bytes = 0;
    float origin_unit = 1;     ///< Steps.
    float short_move_unit = 0; ///< Of `short_moves`.
    Slice<Curve> curves;
    Slice<Segment> segments;
    Slice<std::int16_t> origins;    ///< For each channel: what its knots are counted from.
    Slice<std::uint8_t> knot_sizes; ///< Two bits for each channel: the bytes of one of its knots.
    Slice<std::uint8_t> knots;      ///< A row for each.
    Slice<Still<3>> still_vectors;
    Slice<Still<4>> still_turns;
    Slice<ShortStill<3>> short_moves;
    Slice<ShortStill<4>> short_turns;
    /// The slices in that order, with the segments' rows after the knots. At least `overread` bytes follow those rows.
    std::vector<std::uint8_t> bytes;
};

struct PreparedClip::Layout {
    float duration = 0;
    std::size_t node_count = 0;
    std::variant<ExactKeys, PackedKeys> keys;
    std::vector<std::pair<Index, std::vector<float>>> morph_defaults;
    std::vector<Track> other_tracks; ///< Cubic ones and morph weights, which are sampled one by one.
};

/// Whether a track goes into the keys above.
[[nodiscard]] inline bool is_plain(const Track& track) {
    return track.property != Property::morph_weights && track.interpolation != Interpolation::cubic;
}

[[nodiscard]] ExactKeys exact_keys(const Scene& scene, const Clip& clip);

/// Nothing, where the error cannot be met.
[[nodiscard]] std::optional<PackedKeys> packed_keys(const Scene& scene, const Clip& clip,
                                                    const SkinTolerance& tolerance);

/// Sets every node's transform.
void sample_keys(const ExactKeys& keys, float time, std::span<Transform> locals);
void sample_keys(const PackedKeys& keys, float time, std::span<Transform> locals);

} // namespace sinew
