// How a prepared clip lies in memory. Only the tracks that change are played, eight at a time, over a copy of all that
// stands still.
#pragma once

#include "animation/prepared_layouts.h"
#include "animation/timeline.h"

#include <optional>
#include <variant>

namespace sinew {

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

/// Each track is a curve of three whole numbers of its own step: a vector, or a rotation's modified Rodrigues
/// parameters, xyz / (1 + w). Every `segment_keys`-th key is a knot. A key between two knots is stored as its offset
/// from the line that joins them, in as many bits as that component needs in that segment.
struct PackedKeys {
    static constexpr std::size_t segment_keys = 16;
    static constexpr int widest = 24;           ///< Bits, so that a float holds the number and four bytes cover it.
    static constexpr std::size_t overread = 16; ///< Spare bytes after the last row.

    /// Bits for each component of each curve. A row holds the numbers in this order, for one group after another,
    /// and ends on a whole byte.
    using Widths = std::array<std::array<std::uint8_t, group_size>, 3>;

    struct Group {
        std::array<std::array<float, group_size>, 3> origins{};
        std::array<float, group_size> steps{};
        std::array<Place, group_size> places{};
        Widths knot_widths{};
    };

    /// At `first_byte` of `offsets` stand the `Widths` of each group, and then a row for each key between the knots.
    /// An offset is stored plus half of its width's range.
    struct Segment {
        std::uint32_t first_byte = 0;
        std::uint32_t row_bytes = 0;
        float coarseness = 1; ///< The steps in one unit of an offset.
    };

    /// A value that neither changes nor is the identity's.
    template <std::size_t Width>
    struct Still {
        Place place = 0;
        std::array<float, Width> value{};
    };

    Timeline timeline;            ///< Of two keys or more.
    std::uint32_t turn_count = 0; ///< The curves of rotations, which come first.
    std::uint32_t curve_count = 0;
    std::uint32_t knot_row_bytes = 0;
    std::vector<Still<3>> still_vectors;
    std::vector<Still<4>> still_turns;
    std::vector<Group> groups;
    std::vector<Segment> segments;
    std::vector<std::uint8_t> knots;
    std::vector<std::uint8_t> offsets;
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
