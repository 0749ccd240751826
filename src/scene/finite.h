// Checking large arrays for NaN, infinity, stray indices and lengths other than 1.
#pragma once

#include <array>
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

/// The largest in each column of `count` rows of three, after `add` is added to each, which wraps.
[[nodiscard]] std::array<std::uint32_t, 3> largest_of_triples(const std::uint32_t* values, std::size_t count,
                                                              std::uint32_t add);

/// Whether the squared length of each of `count` vectors of `width` floats, 3 or 4, is within `tolerance` of 1.
[[nodiscard]] bool all_unit(const float* floats, std::size_t width, std::size_t count, float tolerance);

} // namespace sinew
