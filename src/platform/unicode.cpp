#include "platform/unicode.h"

#include <utf8.h>

#include <iterator>

namespace sinew {
namespace {

/// Half of a surrogate pair becomes U+FFFD.
std::string from_utf16(std::span<const std::uint8_t> bytes) {
    const std::size_t high = bytes[0] == 0xFE || bytes[0] == 0 ? 0 : 1;
    const auto unit = [&](std::size_t at) {
        return static_cast<char16_t>(at + 1 < bytes.size() ? bytes[at + high] * 256 + bytes[at + 1 - high] : 0);
    };
    std::u16string units;
    units.reserve(bytes.size() / 2);
    for (std::size_t at = unit(0) == 0xFEFF ? 2 : 0; at + 1 < bytes.size(); at += 2) {
        if ((unit(at) & 0xFC00U) == 0xD800 && (unit(at + 2) & 0xFC00U) == 0xDC00) {
            units += {unit(at), unit(at + 2)};
            at += 2;
        } else {
            units += (unit(at) & 0xF800U) == 0xD800 ? u'\uFFFD' : unit(at);
        }
    }
    std::string out;
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(out));
    return out;
}

} // namespace

std::string valid_utf8(std::string_view text) {
    std::string out;
    for (auto start = text.begin(); start != text.end();) {
        const auto stray = utf8::find_invalid(start, text.end());
        out.append(start, stray);
        start = stray;
        if (start != text.end()) {
            utf8::append(static_cast<std::uint8_t>(*start++), std::back_inserter(out));
        }
    }
    return out;
}

bool is_utf16(std::span<const std::uint8_t> start) {
    if (start.size() >= 2 && ((start[0] == 0xFF && start[1] == 0xFE) || (start[0] == 0xFE && start[1] == 0xFF))) {
        return true;
    }
    const auto ascii_unit = [&](std::size_t at) { return (start[at] == 0) != (start[at + 1] == 0); };
    return start.size() >= 4 && ascii_unit(0) && ascii_unit(2) && (start[0] == 0) == (start[2] == 0);
}

std::string decode_text(std::span<const std::uint8_t> bytes) {
    if (is_utf16(bytes)) {
        return from_utf16(bytes);
    }
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return std::string(text.substr(text.starts_with(mark) ? mark.size() : 0));
}

std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& c : out) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return out;
}

} // namespace sinew
