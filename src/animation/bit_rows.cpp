#include "animation/bit_rows.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace sinew {
namespace {

constexpr auto largest_packed = static_cast<float>(1U << (PackedKeys::widest - 2U));
constexpr int highest_arc = (1 << (7 - PackedKeys::width_bits)) - 1;
constexpr int most_bits_saved = 3; ///< By the highest arc.

/// Whether all the offsets lie within `reach` of an arc of that height. One that is no number does not.
bool lie_within(const Between& offsets, const Between& arcs, float height, float reach) {
    int inside = 0;
    for (std::size_t key = 0; key < offsets.size(); ++key) {
        inside += std::abs(offsets[key] - height * arcs[key]) <= reach ? 1 : 0;
    }
    return inside == std::ssize(offsets);
}

struct ChannelCode {
    int width = 0;
    int height = 0;
};

ChannelCode narrowest_code(const Between& offsets, const Between& arcs) {
    float furthest = 0;
    float with_arcs = 0;
    float arcs_squared = 1e-9F;
    for (std::size_t key = 0; key < offsets.size(); ++key) {
        furthest = std::max(furthest, std::abs(offsets[key]));
        with_arcs += offsets[key] * arcs[key];
        arcs_squared += arcs[key] * arcs[key];
    }
    const auto flat_width = static_cast<int>(std::bit_width(static_cast<std::uint32_t>(2 * furthest)));
    for (int width = std::max(flat_width - most_bits_saved, 0); width < flat_width; ++width) {
        const auto range = static_cast<float>(1 << width);
        const auto lower = static_cast<int>(std::clamp(with_arcs / (arcs_squared * range) + highest_arc + 1, 0.0F,
                                                       2.0F * highest_arc)) -
                           highest_arc - 1;
        for (const int height : {lower, lower + 1}) {
            if (lie_within(offsets, arcs, static_cast<float>(height) * range, range / 2)) {
                return {width, height};
            }
        }
    }
    return {flat_width, 0};
}

} // namespace

bool append_knots(std::span<const std::vector<float>> knots, PackedKeys& keys) {
    std::vector<float> least = knots[0];
    std::vector<float> most = knots[0];
    for (const std::vector<float>& knot : knots) {
        for (std::size_t channel = 0; channel < knot.size(); ++channel) {
            if (!(std::abs(knot[channel]) < 2 * largest_packed - 256)) {
                return false;
            }
            least[channel] = std::min(least[channel], knot[channel]);
            most[channel] = std::max(most[channel], knot[channel]);
        }
    }
    for (const float lowest : least) {
        while (std::abs(lowest) > keys.origin_unit * std::numeric_limits<std::int16_t>::max()) {
            keys.origin_unit *= 2;
        }
    }
    std::vector<std::int16_t> origins(least.size());
    std::vector<unsigned> sizes(least.size());
    std::vector<std::uint8_t> packed_sizes((least.size() + 3) / 4);
    for (std::size_t channel = 0; channel < least.size(); ++channel) {
        origins[channel] = static_cast<std::int16_t>(std::floor(least[channel] / keys.origin_unit));
        least[channel] = static_cast<float>(origins[channel]) * keys.origin_unit;
        sizes[channel] = (std::bit_width(static_cast<std::uint32_t>(most[channel] - least[channel])) + 7U) / 8;
        packed_sizes[channel / 4] |= static_cast<std::uint8_t>(sizes[channel] << (channel % 4 * 2));
    }
    std::vector<std::uint8_t> rows;
    for (const std::vector<float>& knot : knots) {
        for (std::size_t channel = 0; channel < knot.size(); ++channel) {
            for (unsigned byte = 0; byte < sizes[channel]; ++byte) {
                rows.push_back(static_cast<std::uint8_t>(static_cast<std::uint32_t>(knot[channel] - least[channel]) >>
                                                         (8 * byte)));
            }
        }
    }
    keys.knot_row_bytes = std::accumulate(sizes.begin(), sizes.end(), 0U);
    append_slice(keys, keys.origins, origins);
    append_slice(keys, keys.knot_sizes, packed_sizes);
    append_slice(keys, keys.knots, rows);
    return true;
}

SegmentRows::SegmentRows(std::size_t channels, std::size_t keys, const Between& arcs)
    : keys_(keys), arcs_(arcs), codes_(channels), numbers_(channels) {}

bool SegmentRows::store(std::size_t channel, Between& offsets) {
    if (!lie_within(offsets, arcs_, 0, largest_packed)) {
        return false;
    }
    const ChannelCode code = narrowest_code(offsets, arcs_);
    codes_[channel] = static_cast<std::uint8_t>(code.height * (1 << PackedKeys::width_bits) + code.width);
    const auto range = static_cast<float>(1 << code.width);
    const float height = static_cast<float>(code.height) * range;
    const Between arcs = arcs_;
    Between read = offsets;
    std::array<std::int32_t, PackedKeys::segment_keys> numbers{};
    for (std::size_t key = 0; key < read.size(); ++key) {
        const float lowest = height * arcs[key] - range / 2;
        numbers[key] = std::clamp(static_cast<std::int32_t>(read[key] - lowest), 0, (1 << code.width) - 1);
        read[key] = lowest + 0.5F + static_cast<float>(numbers[key]);
    }
    numbers_[channel] = numbers;
    offsets = read;
    return true;
}

std::uint32_t SegmentRows::append_to(std::vector<std::uint8_t>& bytes) const {
    constexpr unsigned widths = 1U << PackedKeys::width_bits;
    std::size_t bits = 0;
    for (const std::uint8_t code : codes_) {
        bits += code % widths;
    }
    const std::size_t row_bytes = (bits + 7) / 8;
    bytes.insert(bytes.end(), codes_.begin(), codes_.end());
    const std::size_t first = bytes.size();
    bytes.resize(first + keys_ * row_bytes + sizeof(std::uint64_t));
    for (std::size_t key = 0; key < keys_; ++key) {
        std::uint8_t* next = &bytes[first + key * row_bytes];
        std::uint64_t pending = 0;
        unsigned pending_bits = 0;
        for (std::size_t channel = 0; channel < codes_.size(); ++channel) {
            pending |= static_cast<std::uint64_t>(numbers_[channel][key]) << pending_bits;
            pending_bits += codes_[channel] % widths;
            std::memcpy(next, &pending, sizeof(pending));
            next += pending_bits / 8;
            pending >>= pending_bits / 8 * 8;
            pending_bits %= 8;
        }
    }
    bytes.resize(first + keys_ * row_bytes);
    return static_cast<std::uint32_t>(row_bytes);
}

} // namespace sinew
