// A PNG's rows are sound if they inflate to the right size and each names a filter. No value of a pixel is an error.
#include "platform/deflate.h"
#include "platform/memory.h"
#include "scene/image_bytes.h"

#include <algorithm>
#include <array>
#include <memory>

namespace sinew {
namespace {

constexpr std::size_t png_width_at = 16;
constexpr std::size_t png_height_at = 20;

bool rows_are_sound(std::span<const std::uint8_t> png, std::span<const std::span<const std::uint8_t>> parts) {
    constexpr std::array<std::size_t, 7> channels{1, 0, 3, 1, 2, 0, 4}; // By colour type.
    constexpr std::size_t last_filter = 4;
    constexpr std::uint64_t most_bytes = 1U << 29U;
    const std::size_t colour = byte_at(png, 25);
    const bool is_interlaced = byte_at(png, 28) != 0;
    if (colour >= channels.size() || is_interlaced) {
        return false;
    }
    const std::size_t row = 1 + (big_endian_at(png, png_width_at, 4) * channels[colour] * byte_at(png, 24) + 7) / 8;
    const std::uint64_t size = std::uint64_t{row} * big_endian_at(png, png_height_at, 4);
    if (size > most_bytes || png.size() > most_bytes) {
        return false;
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
        return false;
    }
    const auto memory = std::make_unique_for_overwrite<char[]>(size); // NOLINT(*-avoid-c-arrays): not cleared first.
    const std::span<char> rows(memory.get(), size);
    prefault(rows.data(), rows.size());
    bool sound = inflate_exactly({reinterpret_cast<const char*>(stream.data()), stream.size()}, rows);
    for (std::size_t at = 0; sound && at < rows.size(); at += row) {
        sound = static_cast<std::uint8_t>(rows[at]) <= last_filter;
    }
    return sound;
}

} // namespace

std::vector<std::uint8_t> checked_png_stub(std::span<const std::uint8_t> png) {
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
    if (parts.empty() || !rows_are_sound(png, parts)) {
        return {};
    }
    for (const std::size_t side : {png_width_at, png_height_at}) {
        std::ranges::copy(std::array<std::uint8_t, 4>{0, 0, 0, 1}, &stub[side]);
    }
    return stub;
}

} // namespace sinew
