#include "render/mipmaps.h"

#include "scene/srgb.h"

#include <algorithm>
#include <array>

namespace sinew::drawing {
namespace {

/// Between a byte and its linear value, in 14 bits, which tell all sRGB bytes apart.
struct Transfer {
    static constexpr unsigned top = (1U << 14U) - 1;

    explicit Transfer(bool srgb) {
        for (unsigned byte = 0; byte < decoded.size(); ++byte) {
            const float value = static_cast<float>(byte) / 255;
            decoded[byte] = static_cast<unsigned>(std::lround((srgb ? linear_from_srgb(value) : value) * top));
        }
        unsigned byte = 0;
        for (unsigned linear = 0; linear <= top; ++linear) {
            byte += byte < 255 && 2 * linear > decoded[byte] + decoded[byte + 1] ? 1 : 0;
            encoded[linear] = static_cast<std::uint8_t>(byte);
        }
    }

    std::array<unsigned, 256> decoded{};
    std::array<std::uint8_t, top + 1> encoded{};
};

void average(const std::array<const std::uint8_t*, 4>& texels, const Transfer& transfer, bool by_alpha,
             std::uint8_t* out) {
    std::array<unsigned, 3> sums{};
    unsigned total = 0;
    unsigned alpha = 0;
    for (const std::uint8_t* texel : texels) {
        const unsigned weight = by_alpha ? texel[3] + 1U : 256U;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            sums[channel] += weight * transfer.decoded[texel[channel]];
        }
        total += weight;
        alpha += texel[3];
    }
    for (std::size_t channel = 0; channel < 3; ++channel) {
        out[channel] = transfer.encoded[total == 1024 ? sums[channel] / 1024 : sums[channel] / total];
    }
    out[3] = static_cast<std::uint8_t>((alpha + 2) / 4);
}

Picture halved(const Picture& source, const Transfer& transfer, bool by_alpha) {
    Picture half{std::max(source.width / 2, 1), std::max(source.height / 2, 1), {}};
    half.rgba.resize(std::size_t{4} * half.width * half.height);
    const std::size_t row = std::size_t{4} * source.width;
    const std::size_t right = source.width > 1 ? 4 : 0;
    const std::size_t down = source.height > 1 ? row : 0;
    std::uint8_t* out = half.rgba.data();
    for (int y = 0; y < half.height; ++y) {
        const std::uint8_t* in = &source.rgba[2 * row * y];
        for (int x = 0; x < half.width; ++x, in += 2 * right, out += 4) {
            average({in, in + right, in + down, in + down + right}, transfer, by_alpha, out);
        }
    }
    return half;
}

} // namespace

std::vector<Picture> make_mipmaps(Picture picture, bool srgb) {
    const Transfer transfer(srgb);
    std::vector<Picture> levels;
    levels.push_back(std::move(picture));
    while (levels.back().width > 1 || levels.back().height > 1) {
        levels.push_back(halved(levels.back(), transfer, srgb));
    }
    return levels;
}

} // namespace sinew::drawing
