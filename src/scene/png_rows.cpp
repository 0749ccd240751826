// The quick way through an ordinary PNG. Its rows are sound if they inflate to the right size and each names a filter,
// since no value of a pixel is an error.
#include "platform/deflate.h"
#include "platform/memory.h"
#include "scene/image_bytes.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace sinew {
namespace {

constexpr std::size_t png_width_at = 16;
constexpr std::size_t png_height_at = 20;

/// Each starts with the number of its filter.
struct FilteredRows {
    std::unique_ptr<std::uint8_t[]> bytes; // NOLINT(*-avoid-c-arrays): a vector would clear it first.
    std::size_t stride = 0;
};

/// None unless they are sound.
FilteredRows inflate_rows(std::span<const std::uint8_t> png, std::span<const std::span<const std::uint8_t>> parts) {
    constexpr std::array<std::size_t, 7> channels{1, 0, 3, 1, 2, 0, 4}; // By colour type.
    constexpr std::size_t last_filter = 4;
    constexpr std::uint64_t most_bytes = 1U << 29U;
    const std::size_t colour = byte_at(png, 25);
    const bool is_interlaced = byte_at(png, 28) != 0;
    if (colour >= channels.size() || is_interlaced) {
        return {};
    }
    const std::size_t row = 1 + (big_endian_at(png, png_width_at, 4) * channels[colour] * byte_at(png, 24) + 7) / 8;
    const std::uint64_t size = std::uint64_t{row} * big_endian_at(png, png_height_at, 4);
    if (size > most_bytes || png.size() > most_bytes) {
        return {};
    }
    std::vector<std::uint8_t> joined;
    if (parts.size() > 1) {
        reserve_to_fill(joined, png.size());
        for (const std::span<const std::uint8_t> part : parts) {
            joined.insert(joined.end(), part.begin(), part.end());
        }
    }
    const std::span<const std::uint8_t> stream = parts.size() > 1 ? joined : parts[0];
    constexpr std::uint64_t best_ratio = 1032;
    if (size > best_ratio * stream.size()) {
        return {};
    }
    const auto count = static_cast<std::size_t>(size);
    FilteredRows rows{std::make_unique_for_overwrite<std::uint8_t[]>(count), row}; // NOLINT(*-avoid-c-arrays)
    prefault(rows.bytes.get(), count);
    bool sound = inflate_exactly({reinterpret_cast<const char*>(stream.data()), stream.size()},
                                 {reinterpret_cast<char*>(rows.bytes.get()), count});
    for (std::size_t at = 0; sound && at < count; at += row) {
        sound = rows.bytes[at] <= last_filter;
    }
    return sound ? std::move(rows) : FilteredRows();
}

/// Of the three neighbours, the one nearest to `left + above - diagonal`.
inline int paeth(int left, int above, int diagonal) {
    const int to_left = std::abs(above - diagonal);
    const int to_above = std::abs(left - diagonal);
    const int to_diagonal = std::abs(left + above - 2 * diagonal);
    // By masks, as a photograph gives a branch no pattern.
    const int other = above ^ ((above ^ diagonal) & -static_cast<int>(to_diagonal < to_above));
    return left ^ ((left ^ other) & -static_cast<int>(std::min(to_above, to_diagonal) < to_left));
}

/// `above` and `out` are RGBA.
template <bool HasAlpha, typename Predict>
void unfilter(const std::uint8_t* in, const std::uint8_t* above, std::span<std::uint8_t> out, const Predict& predict) {
    std::array<int, 4> left{};
    std::array<int, 4> diagonal{};
    for (std::size_t at = 0; at < out.size(); at += 4, in += HasAlpha ? 4 : 3) {
        const auto next = [&](std::size_t channel) {
            const int up = above[at + channel];
            left[channel] = (in[channel] + predict(left[channel], up, diagonal[channel])) & 0xFF;
            diagonal[channel] = up;
            return static_cast<std::uint8_t>(left[channel]);
        };
        out[at] = next(0);
        out[at + 1] = next(1);
        out[at + 2] = next(2);
        out[at + 3] = HasAlpha ? next(3) : 0xFF;
    }
}

template <bool HasAlpha>
[[gnu::flatten]] void unfilter_row(const std::uint8_t* row, const std::uint8_t* above, std::span<std::uint8_t> out) {
    const auto with = [&](const auto& predict) { unfilter<HasAlpha>(row + 1, above, out, predict); };
    switch (row[0]) {
    case 0: return with([](int, int, int) { return 0; });
    case 1: return with([](int left, int, int) { return left; });
    case 2: return with([](int, int up, int) { return up; });
    case 3: return with([](int left, int up, int) { return (left + up) >> 1U; });
    default: return with([](int left, int up, int diagonal) { return paeth(left, up, diagonal); });
    }
}

/// Returns the stub, and gives the rows.
std::vector<std::uint8_t> open_png(std::span<const std::uint8_t> png, FilteredRows& rows) {
    constexpr std::size_t frame = 12; // A chunk's length, type and checksum. The decoder ignores the last.
    // Nine zeros in a stored block: enough for a pixel of any type.
    constexpr std::array<std::uint8_t, 32> one_pixel{0, 0, 0, 20, 'I', 'D', 'A', 'T', 0x78, 1, 1, 9, 0, 0xF6, 0xFF, 0,
                                                     0, 0, 0, 0,  0,   0,   0,   0,   0,    9, 0, 1, 0, 0,    0,    0};
    if (!spells(png, png_signature_size + 4, "IHDR")) {
        return {};
    }
    std::vector<std::uint8_t> stub(png.begin(), png.begin() + png_signature_size);
    std::vector<std::span<const std::uint8_t>> parts;
    bool is_last = false;
    for (std::size_t at = png_signature_size; !is_last;) {
        const std::size_t length = big_endian_at(png, at, 4);
        if (png.size() - at < frame || length > png.size() - at - frame || spells(png, at + 4, "CgBI")) {
            return {};
        }
        const std::span<const std::uint8_t> chunk = png.subspan(at, frame + length);
        if (!spells(chunk, 4, "IDAT")) {
            stub.insert(stub.end(), chunk.begin(), chunk.end());
        } else {
            if (parts.empty()) {
                stub.insert(stub.end(), one_pixel.begin(), one_pixel.end());
            }
            parts.push_back(chunk.subspan(8, length));
        }
        is_last = spells(chunk, 4, "IEND");
        at += chunk.size();
    }
    rows = parts.empty() ? FilteredRows() : inflate_rows(png, parts);
    if (!rows.bytes) {
        return {};
    }
    for (const std::size_t side : {png_width_at, png_height_at}) {
        std::ranges::copy(std::array<std::uint8_t, 4>{0, 0, 0, 1}, &stub[side]);
    }
    return stub;
}

} // namespace

std::vector<std::uint8_t> checked_png_stub(std::span<const std::uint8_t> png) {
    FilteredRows rows;
    return open_png(png, rows);
}

std::vector<std::uint8_t> true_colour_png_pixels(std::span<const std::uint8_t> png, bool has_alpha,
                                                 std::vector<std::uint8_t>& stub) {
    FilteredRows rows;
    if (byte_at(png, 24) == 8 && byte_at(png, 25) == (has_alpha ? 6 : 2)) {
        stub = open_png(png, rows);
    }
    if (!rows.bytes) {
        return {};
    }
    const std::size_t width = 4 * big_endian_at(png, png_width_at, 4);
    const std::size_t height = big_endian_at(png, png_height_at, 4);
    const std::vector<std::uint8_t> zeros(width);
    std::vector<std::uint8_t> rgba;
    reserve_to_fill(rgba, width * height);
    for (std::size_t y = 0; y < height; ++y) {
        rgba.resize(width * (y + 1));
        (has_alpha ? unfilter_row<true> : unfilter_row<false>)(&rows.bytes[y * rows.stride],
                                                               y == 0 ? zeros.data() : &rgba[width * (y - 1)],
                                                               std::span(rgba).last(width));
    }
    return rgba;
}

} // namespace sinew
