#include "formats/numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace sinew {
namespace {

/// The powers of ten that a double holds exactly.
constexpr std::array<double, 23> exact_tens{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                            1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
constexpr std::ptrdiff_t exact_digits = 15; // Any 15 digits fit in a double's 53 bits.

bool is_decimal_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Wraps around on a long run, which the callers notice by its length.
const char* append_digits(const char* text, const char* end, std::uint64_t& digits) {
    for (; text != end && is_decimal_digit(*text); ++text) {
        digits = digits * 10 + static_cast<unsigned>(*text - '0');
    }
    return text;
}

const char* skip_sign(const char* text, const char* end, bool& negative) {
    negative = text != end && *text == '-';
    return text != end && (negative || *text == '+') ? text + 1 : text;
}

/// What follows the "1." in Microsoft's "1.#INF00", "1.#IND00" and "1.#QNAN0".
const char* parse_microsoft_special(const char* hash, const char* end, double& value) {
    const std::string_view rest(hash, static_cast<std::size_t>(end - hash));
    for (const std::string_view name : {"#INF", "#IND", "#QNAN", "#SNAN"}) {
        if (rest.starts_with(name)) {
            value = name == "#INF" ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
            return std::find_if_not(hash + name.size(), end, is_decimal_digit);
        }
    }
    return hash;
}

/// Whether a number that is out of a double's range is so because it is tiny.
bool underflows(std::string_view number) {
    const std::size_t exponent = number.find_first_of("eE");
    if (exponent != std::string_view::npos) {
        return number.substr(exponent + 1).starts_with('-');
    }
    return number.find('.') < number.find_first_of("123456789");
}

const char* parse_magnitude(const char* text, const char* end, double& value) {
    std::uint64_t digits = 0;
    const char* stop = append_digits(text, end, digits);
    std::ptrdiff_t count = stop - text;
    std::ptrdiff_t decimals = 0;
    if (stop != end && *stop == '.') {
        const char* fraction = stop + 1;
        stop = append_digits(fraction, end, digits);
        decimals = stop - fraction;
        count += decimals;
    }
    const char next = stop == end ? ' ' : *stop;
    if (count > 0 && count <= exact_digits && next != 'e' && next != 'E') {
        // Both operands are exact, so the one division rounds correctly (Clinger 1990).
        value = static_cast<double>(digits) / exact_tens[static_cast<std::size_t>(decimals)];
        return next == '#' && decimals == 0 ? parse_microsoft_special(stop, end, value) : stop;
    }
    if (text != end && *text == '-') {
        return nullptr;
    }
    const auto [last, error] = std::from_chars(text, end, value);
    if (error == std::errc::result_out_of_range) {
        value = underflows({text, last}) ? 0.0 : std::numeric_limits<double>::infinity();
    }
    return error == std::errc::invalid_argument ? nullptr : last;
}

} // namespace

const char* parse_number(const char* text, const char* end, double& value) {
    bool negative = false;
    const char* stop = parse_magnitude(skip_sign(text, end, negative), end, value);
    if (stop != nullptr && negative) {
        value = -value;
    }
    return stop;
}

const char* parse_number(const char* text, const char* end, float& value) {
    double wide = 0;
    const char* stop = parse_number(text, end, wide);
    value = static_cast<float>(wide);
    return stop;
}

const char* parse_number(const char* text, const char* end, std::int64_t& value) {
    if (end - text > 1 && text[0] == '+' && text[1] != '-') {
        ++text;
    }
    const auto [last, error] = std::from_chars(text, end, value);
    return error == std::errc() ? last : nullptr;
}

} // namespace sinew
