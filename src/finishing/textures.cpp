// Shrinking a scene's images.
#include "finishing/steps.h"
#include "finishing/texture_sampler.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "platform/parallel.h"
#include "scene/image_probe.h"

#include <stb_image_write.h>
#include <webp/decode.h>
#include <webp/encode.h>

namespace sinew::finishing {
namespace {

/// Calls `visit(texel, share)` for each of `from` texels in a line that lies under one of `to`.
template <typename Visit>
void each_covered(std::size_t texel, std::size_t from, std::size_t to, const Visit& visit) {
    const std::uint64_t begin = std::uint64_t{texel} * from; // In steps of which the line has `from` times `to`.
    for (std::uint64_t i = begin / to; i * to < begin + from; ++i) {
        const std::uint64_t steps = std::min((i + 1) * to, begin + from) - std::max(i * to, begin);
        visit(static_cast<std::size_t>(i), static_cast<float>(steps) / static_cast<float>(from));
    }
}

/// Each texel of `out` becomes the mean of the area that it covers.
void box_filter(const Picture& picture, bool is_srgb, bool by_alpha, Picture& out) {
    constexpr float faint = 1e-9F; // Added to each alpha, so that what is all clear keeps its colour.
    const std::array<float, 256> values = byte_values(is_srgb);
    const TexelEncoder encode(is_srgb, 1);
    const auto width = static_cast<std::size_t>(picture.width);
    const auto new_width = static_cast<std::size_t>(out.width);
    parallel_for(out.height, 16, [&](std::size_t begin, std::size_t end) {
        std::vector<glm::vec4> sums;
        for (std::size_t row = begin; row < end; ++row) {
            sums.assign(width, glm::vec4(0));
            each_covered(row, picture.height, out.height, [&](std::size_t y, float share) {
                const std::uint8_t* rgba = &picture.rgba[4 * y * width];
                for (std::size_t x = 0; x < width; ++x, rgba += 4) {
                    const float alpha = share * (static_cast<float>(rgba[3]) * (1.0F / 255) + faint);
                    const glm::vec3 colour(values[rgba[0]], values[rgba[1]], values[rgba[2]]);
                    sums[x] += glm::vec4(colour * (by_alpha ? alpha : share), alpha);
                }
            });
            for (std::size_t column = 0; column < new_width; ++column) {
                glm::vec4 sum(0);
                each_covered(column, width, new_width, [&](std::size_t x, float share) { sum += share * sums[x]; });
                encode(by_alpha ? glm::vec4(glm::vec3(sum) / sum.a, sum.a) : sum,
                       &out.rgba[4 * (row * new_width + column)]);
            }
        }
    });
}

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
    box_filter(picture, is_colour, cuts_out, out);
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
