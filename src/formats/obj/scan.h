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

inline std::uint64_t eight_bytes(const char* text) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

inline constexpr std::uint64_t eight_zeros = 0x3030303030303030;

/// The top bit of each byte that is over 9, and perhaps of later ones.
inline std::uint64_t non_digits(std::uint64_t digits) {
    return ((digits + 0x7676767676767676) | digits) & 0x8080808080808080;
}

/// Each byte is a digit, and the lowest is the first.
inline std::uint32_t value_of_digits(std::uint64_t digits) {
    digits = ((digits * (10 * 0x100 + 1)) >> 8U) & 0x00FF00FF00FF00FF;
    digits = ((digits * (100 * 0x10000 + 1)) >> 16U) & 0x0000FFFF0000FFFF;
    return static_cast<std::uint32_t>((digits * (10000 * 0x100000000 + 1)) >> 32U);
}

/// The first `count` characters, 1 to 8, as eight digits with leading zeros.
inline std::uint64_t padded_digits(const char* text, std::size_t count) {
    return (eight_bytes(text) ^ eight_zeros) << (64 - 8 * count);
}

/// Up to eight digits. Eight bytes at `text` must be readable.
inline Digits scan_digits(const char* text) {
    const unsigned count = static_cast<unsigned>(std::countr_zero(non_digits(eight_bytes(text) ^ eight_zeros))) / 8;
    return {count == 0 ? 0 : value_of_digits(padded_digits(text, count)), count};
}

inline bool is_digit(char c) {
    return static_cast<unsigned char>(c - '0') < 10;
}

inline constexpr std::array<double, 9> tens{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};

inline float with_sign(double size, bool negative) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(size)) |
                                (static_cast<std::uint32_t>(negative) << 31U));
}

/// A whole word in the commonest form: perhaps a minus, a digit, a point, and one to eight digits. False for any other.
inline bool read_short_decimal(const char* text, std::size_t size, float& value) {
    const bool negative = *text == '-';
    text += negative ? 1 : 0;
    const std::size_t decimals = size - (negative ? 3 : 2);
    if (decimals - 1 >= 8 || text[1] != '.' || !is_digit(text[0])) {
        return false;
    }
    const std::uint64_t fraction = padded_digits(text + 2, decimals);
    const double scale = tens[decimals];
    value =
        with_sign(((text[0] - '0') * scale + static_cast<std::int32_t>(value_of_digits(fraction))) / scale, negative);
    return non_digits(fraction) == 0;
}

/// Up to seven digits, a point, and up to eight more. Returns where it stopped, which is short of the word's end for
/// any other form; or null where no digit starts it.
inline const char* scan_decimal(const char* text, float& value) {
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
    const double scale = tens[fraction.count];
    value = with_sign((static_cast<double>(digits) * scale + fraction.value) / scale, negative);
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
