// Reducing pictures to the 255 colours that a GIF can show.
#pragma once

#include <sinew/image.h>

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

    /// An index for each pixel. Each colour is an ordered dither of two entries, so what stands still does not
    /// flicker. A pixel of under half alpha is `clear`.
    [[nodiscard]] std::vector<std::uint8_t> indices(const Picture& picture);

private:
    struct Mix {
        std::uint32_t colour = ~0U;
        std::uint8_t first = 0;
        std::uint8_t second = 0;
        std::uint8_t share = 0; ///< Of the second, in 64ths.
    };

    [[nodiscard]] Mix mix_for(std::uint32_t colour) const;

    std::vector<Colour> colours_;
    std::vector<Mix> mixes_; ///< The last one found for each hash of a colour.
};

} // namespace sinew::drawing
