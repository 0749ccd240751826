// Writing the rows of knots and offsets that `PackedKeys` holds.
#pragma once

#include "animation/clip_layouts.h"

namespace sinew {

/// Appends an array to the keys' bytes.
template <typename Item>
void append_slice(PackedKeys& keys, PackedKeys::Slice<Item>& slice, const std::vector<Item>& items) {
    keys.bytes.resize((keys.bytes.size() + alignof(Item) - 1) / alignof(Item) * alignof(Item));
    slice = {static_cast<std::uint32_t>(keys.bytes.size()), static_cast<std::uint32_t>(items.size())};
    const auto* const first = reinterpret_cast<const std::uint8_t*>(items.data());
    keys.bytes.insert(keys.bytes.end(), first, first + items.size() * sizeof(Item));
}

/// Appends the origins, sizes and rows of knots, each a whole number of steps for each channel. Returns false where one
/// is too large.
[[nodiscard]] bool append_knots(std::span<const std::vector<float>> knots, PackedKeys& keys);

/// A number for each key between two knots, and then zeros.
using Between = std::array<float, PackedKeys::segment_keys>;

/// The codes and rows of one segment.
class SegmentRows {
public:
    /// `arcs` has `PackedKeys::arc` for each of that many keys.
    SegmentRows(std::size_t channels, std::size_t keys, const Between& arcs);

    /// Stores a channel's offsets from the line between its knots, in the fewest bits that keep each within half a
    /// unit, and sets them to what will be read. Returns false where one is too large.
    [[nodiscard]] bool store(std::size_t channel, Between& offsets);

    /// Returns the bytes in one row.
    std::uint32_t append_to(std::vector<std::uint8_t>& bytes) const;

private:
    std::size_t keys_;
    Between arcs_;
    std::vector<std::uint8_t> codes_;
    std::vector<std::array<std::int32_t, PackedKeys::segment_keys>> numbers_;
};

} // namespace sinew
