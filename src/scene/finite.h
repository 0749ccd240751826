// Checking large arrays for NaN, infinity, stray indices and lengths other than 1.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

namespace sinew {

/// Whether `mark` sets the top bit for none of the 32-bit words in `bytes`. It has no branch, so it vectorises.
template <typename Mark>
[[nodiscard]] inline bool none_marked(std::span<const std::byte> bytes, const Mark& mark) {
    const auto mark_at = [&](std::size_t at) {
        std::uint32_t word = 0;
        std::memcpy(&word, bytes.data() + at, sizeof word);
        return mark(word);
    };
    // Four stretches side by side keep the processor busy.
    const std::size_t quarter = bytes.size() / 64 * 16;
    std::uint32_t marks = 0;
    for (std::size_t at = 0; at < quarter; at += 4) {
        marks |= (mark_at(at) | mark_at(at + quarter)) | (mark_at(at + 2 * quarter) | mark_at(at + 3 * quarter));
    }
    for (std::size_t at = 4 * quarter; at < bytes.size(); at += 4) {
        marks |= mark_at(at);
    }
    return (marks >> 31U) == 0;
}

/// Whether every float in an array of floats, vectors or matrices is finite.
template <typename Floats>
[[nodiscard]] bool all_finite(std::span<const Floats> items) {
    constexpr std::uint32_t exponent = 0x7F800000;
    constexpr std::uint32_t exponent_step = 0x00800000;
    return none_marked(std::as_bytes(items), [](std::uint32_t bits) { return (bits & exponent) + exponent_step; });
}

/// `count` is at most 2^31.
[[nodiscard]] inline bool all_below(std::span<const std::uint32_t> indices, std::size_t count) {
    const auto last = static_cast<std::uint32_t>(count - 1);
    return none_marked(std::as_bytes(indices), [last](std::uint32_t index) { return index | (last - index); });
}

/// Whether the squared length of each of `count` vectors of `Width` floats is within `tolerance` of 1.
template <std::size_t Width>
[[nodiscard]] bool all_unit(const float* floats, std::size_t count, float tolerance) {
    static_assert(Width == 3 || Width == 4);
    unsigned faults = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const float* v = floats + Width * i;
        const float squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
        faults |= std::abs((Width == 3 ? squared : squared + v[Width - 1] * v[Width - 1]) - 1) < tolerance ? 0U : 1U;
    }
    return faults == 0;
}

} // namespace sinew
