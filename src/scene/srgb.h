// The sRGB transfer curve (IEC 61966-2-1).
#pragma once

#include <cmath>

namespace sinew {

[[nodiscard]] inline float linear_from_srgb(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

[[nodiscard]] inline float srgb_from_linear(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1 + 1.055F * (std::pow(linear, 1 / 2.4F) - 1);
}

} // namespace sinew
