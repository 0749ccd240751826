// Reading decimal numbers from text: fast, and the same in every locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sinew {

/// A scene's numbers are finite, but posing it or changing its unit for a file can overflow.
inline constexpr const char* overflow_message = "a position or a transform would be past the range of a float";

/// Reads the number that starts at `text` and returns its end, or null where there is none. No blank is skipped.
/// It takes a sign, ".5", "5.", an exponent, and NaN and infinity as any C library prints them ("-1.#IND00").
/// What is too large for the type becomes infinity, so the caller checks that a value is finite.
[[nodiscard]] const char* parse_number(const char* text, const char* end, double& value);
[[nodiscard]] const char* parse_number(const char* text, const char* end, float& value);

/// The same for a whole number with an optional sign. Null also where it does not fit.
[[nodiscard]] const char* parse_number(const char* text, const char* end, std::int64_t& value);

/// The number that is the whole of `word`. `Number` is one of the three types above.
template <typename Number>
[[nodiscard]] std::optional<Number> to_number(std::string_view word) {
    Number value{};
    const char* end = word.data() + word.size();
    if (word.empty() || parse_number(word.data(), end, value) != end) {
        return std::nullopt;
    }
    return value;
}

} // namespace sinew
