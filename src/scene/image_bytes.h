// The parts of PNG and JPEG files.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace sinew {

inline constexpr std::size_t png_signature_size = 8;

[[nodiscard]] inline bool spells(std::span<const std::uint8_t> bytes, std::size_t at, std::string_view signature) {
    return bytes.size() >= at && std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size())
                                     .substr(at)
                                     .starts_with(signature);
}

/// 0 past the end.
[[nodiscard]] inline std::size_t byte_at(std::span<const std::uint8_t> bytes, std::size_t at) {
    return at < bytes.size() ? bytes[at] : 0;
}

[[nodiscard]] inline std::size_t big_endian_at(std::span<const std::uint8_t> bytes, std::size_t at,
                                               std::size_t length) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < length; ++i) {
        value = (value << 8U) | byte_at(bytes, at + i);
    }
    return value;
}

inline constexpr std::size_t jpeg_huffman_tables = 0xC4;
inline constexpr std::size_t jpeg_end_of_image = 0xD9;
inline constexpr std::size_t jpeg_start_of_scan = 0xDA;

/// Calls `visit(marker, start, end)` for each of a JPEG's segments, up to and with the first `last` marker.
template <typename Visit>
void for_each_segment(std::span<const std::uint8_t> jpeg, std::size_t last, const Visit& visit) {
    for (std::size_t at = 0; at < jpeg.size();) {
        const void* next = std::memchr(&jpeg[at], 0xFF, jpeg.size() - at);
        at = next == nullptr ? jpeg.size() : static_cast<const std::uint8_t*>(next) - jpeg.data() + 1;
        const std::size_t marker = byte_at(jpeg, at);
        if (marker == jpeg_end_of_image) {
            visit(marker, at - 1, at + 1);
            return;
        }
        if (marker != 0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8)) { // The others start no segment.
            const std::size_t end = at + 1 + big_endian_at(jpeg, at + 1, 2);
            visit(marker, at - 1, end);
            at = marker == last ? jpeg.size() : end;
        }
    }
}

// Each of these checks all of a file's compressed data without making pixels of it. Where that is sound, it returns the
// file cut down to one pixel, from which the decoder can judge the rest. It returns nothing where the data is damaged
// or unusual, which only decoding tells apart. The file's header must be within the limits.
[[nodiscard]] std::vector<std::uint8_t> checked_png_stub(std::span<const std::uint8_t> png);
[[nodiscard]] std::vector<std::uint8_t> checked_jpeg_stub(std::span<const std::uint8_t> jpeg);

/// The RGBA pixels of an 8-bit PNG, as most textures are, and its stub. `has_alpha` is as its header was probed, which
/// rules out one with a clear colour. Any other gives nothing.
[[nodiscard]] std::vector<std::uint8_t> true_colour_png_pixels(std::span<const std::uint8_t> png, bool has_alpha,
                                                               std::vector<std::uint8_t>& stub);

} // namespace sinew
