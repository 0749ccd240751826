// Checking large arrays for NaN, infinity, stray indices and lengths other than 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sinew {

[[nodiscard]] bool all_finite(const float* floats, std::size_t count);

/// Whether every float in an array of floats, vectors or matrices is finite.
template <typename Floats>
[[nodiscard]] bool all_finite(std::span<const Floats> items) {
    return items.empty() ||
           all_finite(reinterpret_cast<const float*>(items.data()), items.size_bytes() / sizeof(float));
}

/// `count` is at most 2^31.
[[nodiscard]] bool all_below(std::span<const std::uint32_t> indices, std::size_t count);

/// Whether the squared length of each of `count` vectors of `width` floats, 3 or 4, is within `tolerance` of 1.
[[nodiscard]] bool all_unit(const float* floats, std::size_t width, std::size_t count, float tolerance);

} // namespace sinew
