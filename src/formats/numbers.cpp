#include "formats/numbers.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace sinew {
namespace {

bool is_decimal_digit(char c) {
    return c >= '0' && c <= '9';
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

const char* parse_magnitude(const char* text, const char* end, double& value) {
    if (text != end && *text == '-') {
        return nullptr;
    }
    // Out of a double's range, it gives 0 or infinity.
    const auto [stop, error] = fast_float::from_chars(text, end, value);
    if (error == std::errc::invalid_argument) {
        return nullptr;
    }
    return stop != end && *stop == '#' && stop[-1] == '.' ? parse_microsoft_special(stop, end, value) : stop;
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
