// Reducing pictures to the 255 colours that a GIF can show.
#pragma once

#include <sinew/image.h>

#include <glm/vec3.hpp>

#include <array>
#include <span>

namespace sinew::drawing {

class ColourTable {
public:
    using Colour = std::array<std::uint8_t, 3>;

    /// The index that no colour has, for the pixels that show nothing.
    static constexpr std::uint8_t clear = 255;

    /// Picks the colours that suit `samples` best: boxes are split where that lowers the squared error most (after
    /// Wu, "Efficient statistical computations for optimal color quantization", 1991), and each gives its mean.
    explicit ColourTable(std::span<const Picture> samples);

    [[nodiscard]] std::span<const Colour> colours() const { return colours_; }

    /// The index of a pixel at that place. Each colour is an ordered dither of two entries, so what stands still does
    /// not flicker. A pixel of under half alpha is `clear`.
    [[nodiscard]] std::uint8_t index(const std::uint8_t* rgba, int x, int y) {
        if (rgba[3] < 128) {
            return clear;
        }
        const std::uint32_t colour = packed(rgba);
        Mix& mix = mixes_[(colour * 0x9E3779B1U) >> (32 - mix_hash_bits)];
        if (mix.colour != colour) {
            mix = mix_for(colour);
        }
        return thresholds_[y & 7][x & 7] < mix.share ? mix.second : mix.first;
    }

    [[nodiscard]] static std::uint32_t packed(const std::uint8_t* rgb) {
        return rgb[0] | (static_cast<std::uint32_t>(rgb[1]) << 8U) | (static_cast<std::uint32_t>(rgb[2]) << 16U);
    }

private:
    static constexpr unsigned mix_hash_bits = 17;

    struct Mix {
        std::uint32_t colour = ~0U;
        std::uint8_t first = 0;
        std::uint8_t second = 0;
        std::uint8_t share = 0; ///< Of the second, in 64ths.
    };

    [[nodiscard]] Mix mix_for(std::uint32_t colour);
    [[nodiscard]] glm::ivec3 entry(std::size_t index) const;

    std::vector<Colour> colours_;
    /// For each entry all the others, nearest first, as a squared distance times 256 plus the index.
    std::vector<std::vector<std::uint32_t>> neighbours_;
    std::uint8_t last_nearest_ = 0;
    std::array<std::array<std::uint8_t, 8>, 8> thresholds_{};
    std::vector<Mix> mixes_; ///< The last one found for each hash of a colour.
};

} // namespace sinew::drawing
