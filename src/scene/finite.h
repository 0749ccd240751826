// Checking large arrays for NaN and infinity.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

namespace sinew {

/// Whether every float in an array of floats, vectors or matrices is finite. It has no branch, so it vectorises.
template <typename Floats>
[[nodiscard]] bool all_finite(std::span<const Floats> items) {
    constexpr std::uint32_t exponent = 0x7F800000;
    constexpr std::uint32_t exponent_step = 0x00800000;
    const auto* bytes = reinterpret_cast<const char*>(items.data());
    std::uint32_t carries = 0;
    for (std::size_t at = 0; at < items.size_bytes(); at += sizeof(float)) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, bytes + at, sizeof bits);
        carries |= (bits & exponent) + exponent_step;
    }
    return (carries >> 31U) == 0;
}

} // namespace sinew
