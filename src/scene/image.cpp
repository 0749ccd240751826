#include "platform/deflate.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/memory.h"
#include "scene/image_bytes.h"
#include "scene/image_probe.h"

#include <sinew/image.h>

#include <stb_image.h>
#include <webp/decode.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <memory>
#include <optional>

namespace sinew {
namespace {

constexpr std::array<std::uint8_t, png_signature_size> png_signature{0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

bool is_webp(std::span<const std::uint8_t> bytes) {
    return spells(bytes, 0, "RIFF") && spells(bytes, 8, "WEBP");
}

/// Without pixels where the file is damaged, or an animation.
Picture webp_picture(std::span<const std::uint8_t> bytes, const ImageHeader& header) {
    Picture picture{header.width, header.height,
                    std::vector<std::uint8_t>(std::size_t{4} * header.width * header.height)};
    if (WebPDecodeRGBAInto(bytes.data(), bytes.size(), picture.rgba.data(), picture.rgba.size(), 4 * header.width) ==
        nullptr) {
        picture.rgba.clear();
    }
    return picture;
}

int stb_length(std::span<const std::uint8_t> bytes) {
    return static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
}

/// Whether each of a JPEG's Huffman tables has at most the 256 codes that ITU T.81, B.2.4.2 allows. It looks as
/// far as the first `last` marker.
bool huffman_tables_fit(std::span<const std::uint8_t> jpeg, std::size_t last) {
    bool fit = true;
    for_each_segment(jpeg, last, [&](std::size_t marker, std::size_t start, std::size_t end) {
        for (std::size_t table = start + 4; marker == jpeg_huffman_tables && table < end;) {
            std::size_t codes = 0;
            for (std::size_t length = 1; length <= 16; ++length) {
                codes += byte_at(jpeg, table + length);
            }
            fit = fit && codes <= 256;
            table += 17 + codes;
        }
    });
    return fit;
}

/// Some cameras and editors leave bytes between a JPEG's segments. libjpeg passes over them, and stb does not.
std::vector<std::uint8_t> without_stray_bytes(std::span<const std::uint8_t> jpeg) {
    std::vector<std::uint8_t> tidy{0xFF, 0xD8};
    std::optional<std::size_t> pixels; // Where the coded pixels start, which follow a scan's header.
    for_each_segment(jpeg, jpeg_end_of_image, [&](std::size_t marker, std::size_t start, std::size_t end) {
        const auto part = jpeg.first(std::min(end, jpeg.size())).subspan(pixels.value_or(start));
        tidy.insert(tidy.end(), part.begin(), part.end());
        pixels = marker == jpeg_start_of_scan ? std::optional(end) : std::nullopt;
    });
    return tidy;
}

/// Whether a PNG names a colour as clear, which stb leaves out of a header's count of channels.
bool has_transparency_chunk(std::span<const std::uint8_t> png) {
    for (std::size_t at = png_signature.size(); at < png.size() && !spells(png, at + 4, "IDAT");
         at += 12 + std::min(big_endian_at(png, at, 4), png.size())) {
        if (spells(png, at + 4, "tRNS")) {
            return true;
        }
    }
    return false;
}

/// stb_image 2.27 goes past the end of its buffers on a 16-bit PNM, and on a JPEG with too many codes.
bool is_safe_for_stb(std::span<const std::uint8_t> bytes, std::size_t last_jpeg_marker) {
    if (bytes.size() < 2) {
        return false;
    }
    if (bytes[0] == 'P') {
        return stbi_is_16_bit_from_memory(bytes.data(), stb_length(bytes)) == 0;
    }
    return bytes[0] != 0xFF || huffman_tables_fit(bytes, last_jpeg_marker);
}

using StbPixels = std::unique_ptr<stbi_uc, decltype(&stbi_image_free)>;

StbPixels call_stb(std::span<const std::uint8_t> bytes, int& width, int& height, int channels) {
    if (!is_safe_for_stb(bytes, jpeg_end_of_image)) {
        return {nullptr, stbi_image_free};
    }
    int own_channels = 0; // stb reads this back for a 16-bit PNG, so it is not optional.
    errno = 0;
    StbPixels pixels(stbi_load_from_memory(bytes.data(), stb_length(bytes), &width, &height, &own_channels, channels),
                     stbi_image_free);
    if (!pixels && errno == ENOMEM) {
        throw std::bad_alloc();
    }
    return pixels;
}

/// Null where the file is damaged. With 0 `channels`, the pixels have the file's own.
StbPixels load_pixels(std::span<const std::uint8_t> bytes, int& width, int& height, int channels) {
    StbPixels pixels = call_stb(bytes, width, height, channels);
    if (!pixels && is_jpeg(bytes)) {
        if (const std::vector<std::uint8_t> tidy = without_stray_bytes(bytes); within_limits(probe_image(tidy))) {
            pixels = call_stb(tidy, width, height, channels);
        }
    }
    return pixels;
}

void append_big_endian(std::vector<std::uint8_t>& out, std::size_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
        out.push_back(static_cast<std::uint8_t>(value >> shift));
    }
}

void append_png_chunk(std::vector<std::uint8_t>& out, std::string_view type, std::span<const std::uint8_t> data) {
    append_big_endian(out, data.size());
    const std::size_t start = out.size();
    out.insert(out.end(), type.begin(), type.end());
    out.insert(out.end(), data.begin(), data.end());
    append_big_endian(out, checksum_of({reinterpret_cast<const char*>(&out[start]), out.size() - start}));
}

/// The rows under PNG's "up" filter, which suits both renders and textures and costs one subtraction.
std::vector<std::uint8_t> filtered_rows(const Picture& picture, std::size_t channels) {
    const auto width = static_cast<std::size_t>(picture.width);
    std::vector<std::uint8_t> rows((width * channels + 1) * picture.height);
    const std::vector<std::uint8_t> blank(4 * width);
    const std::uint8_t* above = blank.data();
    std::uint8_t* out = rows.data();
    for (int y = 0; y < picture.height; ++y) {
        const std::uint8_t* row = &picture.rgba[4 * width * y];
        *out++ = 2;
        for (std::size_t pixel = 0; pixel < 4 * width; pixel += 4) {
            for (std::size_t at = pixel; at < pixel + channels; ++at) {
                *out++ = static_cast<std::uint8_t>(row[at] - above[at]);
            }
        }
        above = row;
    }
    return rows;
}

} // namespace

bool is_png(std::span<const std::uint8_t> bytes) {
    return bytes.size() >= png_signature.size() && std::ranges::equal(bytes.first(png_signature.size()), png_signature);
}

bool is_jpeg(std::span<const std::uint8_t> bytes) {
    return bytes.size() >= 3 && bytes[0] == 0xFF && bytes[1] == 0xD8 && bytes[2] == 0xFF;
}

ImageType image_type(std::span<const std::uint8_t> bytes) {
    if (is_png(bytes)) {
        return {"image/png", ".png"};
    }
    if (is_jpeg(bytes)) {
        return {"image/jpeg", ".jpg"};
    }
    if (is_webp(bytes)) {
        return {"image/webp", ".webp"};
    }
    if (spells(bytes, 0, "\xABKTX 20\xBB\r\n\x1A\n")) {
        return {"image/ktx2", ".ktx2", true};
    }
    return spells(bytes, 4, "ftypavif") ? ImageType{"image/avif", ".avif", true} : ImageType{};
}

ImageHeader probe_image(std::span<const std::uint8_t> bytes) {
    if (is_webp(bytes)) {
        WebPBitstreamFeatures webp{};
        const bool sound = WebPGetFeatures(bytes.data(), bytes.size(), &webp) == VP8_STATUS_OK;
        return sound ? ImageHeader{webp.width, webp.height, webp.has_alpha != 0 ? 4 : 3} : ImageHeader{};
    }
    ImageHeader header;
    const bool known =
        is_safe_for_stb(bytes, jpeg_start_of_scan) &&
        stbi_info_from_memory(bytes.data(), stb_length(bytes), &header.width, &header.height, &header.channels) != 0;
    header.height = header.height == INT_MIN ? 0 : std::abs(header.height); // A BMP that is stored top down.
    if (header.channels % 2 == 1 && is_png(bytes) && has_transparency_chunk(bytes)) {
        ++header.channels;
    }
    return known && header.width > 0 && header.height > 0 ? header : ImageHeader{};
}

bool within_limits(const ImageHeader& header) {
    return header.width > 0 && std::max(header.width, header.height) <= limits::picture_side &&
           static_cast<std::size_t>(header.width) * header.height <= limits::picture_pixels;
}

bool decodes(std::span<const std::uint8_t> bytes) {
    ImageHeader header = probe_image(bytes);
    if (!within_limits(header)) {
        return false;
    }
    if (is_webp(bytes)) {
        return !webp_picture(bytes, header).rgba.empty();
    }
    std::vector<std::uint8_t> stub;
    if (is_png(bytes) || is_jpeg(bytes)) {
        stub = is_png(bytes) ? checked_png_stub(bytes) : checked_jpeg_stub(bytes);
    }
    return call_stb(stub, header.width, header.height, 0) || load_pixels(bytes, header.width, header.height, 0);
}

Picture decode(const Image& image) {
    const ImageHeader header = probe_image(image.bytes);
    if (const ImageType type = image_type(image.bytes); type.opaque) {
        fail(ErrorKind::bad_input,
             "image \"{}\" is a {} file, which Sinew passes on from glTF to glTF but cannot decode", image.name,
             type.extension);
    }
    if (header.width == 0) {
        fail(ErrorKind::bad_input, "image \"{}\" is not PNG, JPEG, WebP, TGA, BMP, GIF, PSD or 8-bit PNM", image.name);
    }
    if (!within_limits(header)) {
        fail(ErrorKind::limit, "image \"{}\" is {} x {}, past the limit of {} a side and {} million pixels", image.name,
             header.width, header.height, limits::picture_side, limits::picture_pixels / 1'000'000);
    }
    Picture picture;
    if (is_png(image.bytes)) {
        std::vector<std::uint8_t> stub;
        picture.rgba = true_colour_png_pixels(image.bytes, header.channels == 4, stub);
        if (call_stb(stub, picture.width, picture.height, 0)) {
            return {header.width, header.height, std::move(picture.rgba)};
        }
        picture = {};
    }
    if (is_webp(image.bytes)) {
        picture = webp_picture(image.bytes, header);
    } else if (const StbPixels pixels = load_pixels(image.bytes, picture.width, picture.height, 4)) {
        const std::size_t size = std::size_t{4} * picture.width * picture.height;
        reserve_to_fill(picture.rgba, size);
        picture.rgba.assign(pixels.get(), pixels.get() + size);
    }
    if (picture.rgba.empty()) {
        fail(ErrorKind::bad_input, "image \"{}\" is damaged", image.name);
    }
    return picture;
}

std::vector<std::uint8_t> encode_png(const Picture& picture) {
    if (picture.width <= 0 || picture.height <= 0 ||
        picture.rgba.size() != std::size_t{4} * picture.width * picture.height) {
        fail(ErrorKind::bad_argument, "a picture of {} x {} cannot have {} bytes", picture.width, picture.height,
             picture.rgba.size());
    }
    bool opaque = true;
    for (std::size_t at = 3; opaque && at < picture.rgba.size(); at += 4) {
        opaque = picture.rgba[at] == 255;
    }
    const std::vector<std::uint8_t> rows = filtered_rows(picture, opaque ? 3 : 4);
    constexpr int deflate_level = 4; // Within a tenth of the default's size, in under half its time.
    uLongf size = compressBound(static_cast<uLong>(rows.size()));
    std::vector<std::uint8_t> deflated(size);
    if (compress2(deflated.data(), &size, rows.data(), static_cast<uLong>(rows.size()), deflate_level) != Z_OK) {
        throw std::bad_alloc();
    }

    std::vector<std::uint8_t> header;
    append_big_endian(header, picture.width);
    append_big_endian(header, picture.height);
    header.insert(header.end(), {8, static_cast<std::uint8_t>(opaque ? 2 : 6), 0, 0, 0});
    std::vector<std::uint8_t> png(png_signature.begin(), png_signature.end());
    append_png_chunk(png, "IHDR", header);
    append_png_chunk(png, "IDAT", std::span(deflated).first(size));
    append_png_chunk(png, "IEND", {});
    return png;
}

} // namespace sinew
