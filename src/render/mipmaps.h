// Mipmaps, made on the CPU so that both back ends sample the same ones.
#pragma once

#include <sinew/image.h>

namespace sinew::drawing {

/// `picture`, then each half size down to one pixel. sRGB colours are averaged as light, and weighted by their alpha
/// so that the colour of clear texels does not bleed.
[[nodiscard]] std::vector<Picture> make_mipmaps(Picture picture, bool srgb);

} // namespace sinew::drawing
