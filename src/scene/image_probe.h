// Telling what an image file is without keeping its pixels.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sinew {

[[nodiscard]] bool is_png(std::span<const std::uint8_t> bytes);
[[nodiscard]] bool is_jpeg(std::span<const std::uint8_t> bytes);

/// A kind of file that an `Image` may hold as it is.
struct ImageType {
    std::string_view mime_type{}; ///< Empty for any other.
    std::string_view extension{};
    bool opaque = false; ///< Sinew carries it, and cannot decode it.
};

[[nodiscard]] ImageType image_type(std::span<const std::uint8_t> bytes);

struct ImageHeader {
    int width = 0; ///< 0 where the bytes are no image that `decode` knows.
    int height = 0;
    int channels = 0;
};

[[nodiscard]] ImageHeader probe_image(std::span<const std::uint8_t> bytes);

/// Whether `decode` would give a picture. For most files that takes far less time than decoding.
[[nodiscard]] bool decodes(std::span<const std::uint8_t> bytes);

/// Whether `decode` takes a picture of that size.
[[nodiscard]] bool within_limits(const ImageHeader& header);

} // namespace sinew
