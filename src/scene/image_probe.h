// Telling what an image file is without decoding it.
#pragma once

#include <cstdint>
#include <span>

namespace sinew {

[[nodiscard]] bool is_png(std::span<const std::uint8_t> bytes);
[[nodiscard]] bool is_jpeg(std::span<const std::uint8_t> bytes);

struct ImageHeader {
    int width = 0; ///< 0 where the bytes are no image that `decode` knows.
    int height = 0;
    int channels = 0;
};

[[nodiscard]] ImageHeader probe_image(std::span<const std::uint8_t> bytes);

} // namespace sinew
