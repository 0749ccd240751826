// Shrinking a scene's images.
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "scene/image_probe.h"

#include <stb_image_resize.h>
#include <stb_image_write.h>
#include <webp/decode.h>
#include <webp/encode.h>

namespace sinew::finishing {
namespace {

/// Colour is averaged as light, and by its alpha where that cuts it out. Any other map is averaged as numbers.
Picture shrunk(const Scene& scene, Index image, const Picture& picture, int pixels) {
    bool is_colour = false;
    bool cuts_out = false;
    for (const Material& material : scene.materials) {
        const bool is_base = material.base_colour_texture.image == image;
        is_colour = is_colour || is_base || material.emissive_texture.image == image;
        cuts_out = cuts_out || (is_base && material.alpha_mode != AlphaMode::opaque);
    }
    const auto side = [&](int length) {
        return std::max(static_cast<int>(std::lround(1.0 * length * pixels / std::max(picture.width, picture.height))),
                        1);
    };
    Picture out{side(picture.width), side(picture.height), {}};
    out.rgba.resize(std::size_t{4} * out.width * out.height);
    if (stbir_resize_uint8_generic(picture.rgba.data(), picture.width, picture.height, 0, out.rgba.data(), out.width,
                                   out.height, 0, 4, 3, cuts_out ? 0 : STBIR_FLAG_ALPHA_PREMULTIPLIED, STBIR_EDGE_CLAMP,
                                   STBIR_FILTER_BOX, is_colour ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR,
                                   nullptr) == 0) {
        throw std::bad_alloc();
    }
    return out;
}

} // namespace

std::vector<std::uint8_t> encoded_like(std::span<const std::uint8_t> original, const Picture& picture) {
    std::vector<std::uint8_t> bytes;
    bool is_opaque = true;
    for (std::size_t alpha = 3; alpha < picture.rgba.size(); alpha += 4) {
        is_opaque = is_opaque && picture.rgba[alpha] == 255;
    }
    if (is_jpeg(original) && is_opaque) {
        const auto append = [](void* to, void* data, int size) {
            auto& out = *static_cast<std::vector<std::uint8_t>*>(to);
            out.insert(out.end(), static_cast<std::uint8_t*>(data), static_cast<std::uint8_t*>(data) + size);
        };
        stbi_write_jpg_to_func(append, &bytes, picture.width, picture.height, 4, picture.rgba.data(),
                               tuning::lossy_quality);
    } else if (!original.empty() && WebPGetInfo(original.data(), original.size(), nullptr, nullptr) != 0) {
        std::uint8_t* data = nullptr;
        const std::size_t size = WebPEncodeRGBA(picture.rgba.data(), picture.width, picture.height, 4 * picture.width,
                                                tuning::lossy_quality, &data);
        bytes.assign(data, data + size);
        WebPFree(data);
    }
    return bytes.empty() ? encode_png(picture) : bytes;
}

void shrink_textures(Scene& scene, int pixels, Warnings& warnings) {
    for (Index index = 0; index < std::ssize(scene.images); ++index) {
        Image& image = scene.images[index];
        const ImageHeader header = probe_image(image.bytes);
        if (header.width == 0) {
            warn(warnings, WarningKind::unused, "image {} \"{}\" keeps its size, as its format cannot be decoded",
                 index, image.name);
        } else if (std::max(header.width, header.height) > pixels) {
            image.bytes = encoded_like(image.bytes, shrunk(scene, index, decode(image), pixels));
        }
    }
}

} // namespace sinew::finishing
