// Reading digits eight at a time from padded text (Lemire 2021, "Number Parsing at a Gigabyte per Second").
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace sinew::obj {

static_assert(std::endian::native == std::endian::little);

struct Digits {
    std::uint32_t value;
    unsigned count;
};

/// Up to eight digits. Eight bytes at `text` must be readable.
inline Digits scan_digits(const char* text) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text, sizeof bytes);
    bytes ^= 0x3030303030303030;
    const std::uint64_t others = ((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080;
    const unsigned count = static_cast<unsigned>(std::countr_zero(others)) / 8;
    if (count == 0) {
        return {0, 0};
    }
    bytes <<= 64 - 8 * count;
    bytes = ((bytes * (10 * 0x100 + 1)) >> 8U) & 0x00FF00FF00FF00FF;
    bytes = ((bytes * (100 * 0x10000 + 1)) >> 16U) & 0x0000FFFF0000FFFF;
    return {static_cast<std::uint32_t>((bytes * (10000 * 0x100000000 + 1)) >> 32U), count};
}

inline bool is_digit(char c) {
    return static_cast<unsigned char>(c - '0') < 10;
}

/// A number as exporters write nearly all of them: up to seven digits, a point, and up to eight more. Returns where it
/// stopped, which is short of the word's end for any other form; or null where no digit starts it.
inline const char* scan_decimal(const char* text, float& value) {
    static constexpr std::array<std::int64_t, 9> tens{1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const bool negative = *text == '-';
    text += negative ? 1 : 0;
    if (!is_digit(*text)) {
        return nullptr;
    }
    std::int64_t digits = *text++ - '0';
    for (int count = 1; count < 7 && is_digit(*text); ++count) {
        digits = digits * 10 + (*text++ - '0');
    }
    Digits fraction{0, 0};
    if (*text == '.') {
        fraction = scan_digits(text + 1);
        text += 1 + fraction.count;
    }
    const std::int64_t scale = tens[fraction.count];
    const auto size =
        static_cast<float>(static_cast<double>(digits * scale + fraction.value) / static_cast<double>(scale));
    value = std::bit_cast<float>(std::bit_cast<std::uint32_t>(size) | (static_cast<std::uint32_t>(negative) << 31U));
    return text;
}

/// Past spaces, tabs and carriage returns, but not a line feed.
inline const char* skip_blanks(const char* text) {
    while (static_cast<unsigned char>(*text) <= ' ' && *text != '\n') {
        ++text;
    }
    return text;
}

} // namespace sinew::obj
