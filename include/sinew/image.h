// Pictures, as files and as pixels.
#pragma once

#include <sinew/kept.h>

#include <cstdint>
#include <string>
#include <vector>

namespace sinew {

/// A PNG, JPEG or WebP file in memory. It stays encoded, so a conversion copies it without loss. A glTF file may also
/// bring KTX2 or AVIF, which `decode` refuses.
struct Image {
    std::string name{};
    std::vector<std::uint8_t> bytes{};
    Kept kept{};
};

/// Rows from the top, four bytes a pixel: red, green, blue, and alpha that is not premultiplied.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba{};
};

/// Decodes PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM. Throws `bad_input` or `limit`, naming the image.
[[nodiscard]] Picture decode(const Image& image);

/// A PNG file's bytes. It has an alpha channel only where some pixel needs one.
[[nodiscard]] std::vector<std::uint8_t> encode_png(const Picture& picture);

} // namespace sinew
