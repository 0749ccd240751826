#include "formats/channels.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

std::size_t texel_offset(const Picture& picture, std::int64_t x, std::int64_t y) {
    return static_cast<std::size_t>(4 * (y * picture.width + x));
}

/// The texel of `source` that lies under (x, y) of `frame`.
const std::uint8_t* texel_under(const Picture& source, const Picture& frame, std::int64_t x, std::int64_t y) {
    return &source.rgba[texel_offset(source, x * source.width / frame.width, y * source.height / frame.height)];
}

std::uint8_t brightness(const std::uint8_t* rgb) {
    return static_cast<std::uint8_t>((54 * rgb[0] + 183 * rgb[1] + 19 * rgb[2]) / 256); // Rec. 709.
}

Picture white_like(const Picture& picture) {
    return {picture.width, picture.height, std::vector<std::uint8_t>(picture.rgba.size(), 255)};
}

} // namespace

AlphaMode alpha_use(const Picture& picture) {
    constexpr int margin = 8; // Of 255: the noise of compression.
    std::size_t clear = 0;
    std::size_t partial = 0;
    for (std::size_t at = alpha_channel; at < picture.rgba.size(); at += 4) {
        clear += picture.rgba[at] <= margin ? 1 : 0;
        partial += picture.rgba[at] > margin && picture.rgba[at] < 255 - margin ? 1 : 0;
    }
    if (clear + partial == 0) {
        return AlphaMode::opaque;
    }
    // A cut-out is partly clear only along its edges: in under a fifth of what shows.
    return 5 * partial < picture.rgba.size() / 4 - clear ? AlphaMode::mask : AlphaMode::blend;
}

bool holds_normals(const Picture& picture) {
    std::size_t painted = 0;
    std::size_t outward = 0;
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        const glm::vec3 rgb(picture.rgba[at], picture.rgba[at + 1], picture.rgba[at + 2]);
        const glm::vec3 normal = rgb / 127.5F - 1.0F;
        painted += rgb != glm::vec3(0.0F) ? 1 : 0; // Bakers leave the gaps of an atlas black.
        outward += normal.z > 0.6F && std::abs(glm::dot(normal, normal) - 1) < 0.35F && rgb.z > rgb.x ? 1 : 0;
    }
    return 2 * outward > painted;
}

Picture normals_from_heights(const Picture& heights) {
    // MTL gives heights no unit. White stands this share of the tile's width above black, which reads as fine relief.
    constexpr float relief = 0.004F;
    const float slope_per_level = relief * static_cast<float>(heights.width) / (2 * 255);
    const auto height = [&](int x, int y) {
        return brightness(&heights.rgba[texel_offset(heights, (x + heights.width) % heights.width,
                                                     (y + heights.height) % heights.height)]);
    };
    Picture normals = white_like(heights);
    for (int y = 0; y < heights.height; ++y) {
        for (int x = 0; x < heights.width; ++x) {
            const glm::vec2 fall(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1));
            const glm::vec3 levels = glm::normalize(glm::vec3(slope_per_level * fall, 1)) * 127.5F + 128.0F;
            for (int channel = 0; channel < 3; ++channel) {
                normals.rgba[texel_offset(normals, x, y) + channel] = static_cast<std::uint8_t>(levels[channel]);
            }
        }
    }
    return normals;
}

void pack_channel(Picture& target, int target_channel, const Picture& source, std::optional<int> source_channel) {
    Picture packed = white_like(target.rgba.size() >= source.rgba.size() ? target : source);
    for (int y = 0; y < packed.height; ++y) {
        for (int x = 0; x < packed.width; ++x) {
            std::uint8_t* texel = &packed.rgba[texel_offset(packed, x, y)];
            if (!target.rgba.empty()) {
                std::copy_n(texel_under(target, packed, x, y), 4, texel);
            }
            const std::uint8_t* value = texel_under(source, packed, x, y);
            texel[target_channel] = source_channel ? value[*source_channel] : brightness(value);
        }
    }
    target = std::move(packed);
}

Picture unpack_channel(Picture picture, int channel) {
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        const std::uint8_t value = picture.rgba[at + channel];
        std::fill_n(&picture.rgba[at], 3, value);
        picture.rgba[at + alpha_channel] = 255;
    }
    return picture;
}

} // namespace sinew
