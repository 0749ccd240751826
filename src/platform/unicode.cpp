#include "platform/unicode.h"

#include <algorithm>

namespace sinew {
namespace {

void append_utf8(std::string& out, std::uint32_t code) {
    if (code < 0x80) {
        out += static_cast<char>(code);
        return;
    }
    const unsigned followers = 1U + static_cast<unsigned>(code >= 0x800) + static_cast<unsigned>(code >= 0x10000);
    out += static_cast<char>((0xFF80U >> followers) | (code >> (6 * followers)));
    for (unsigned i = followers; i-- > 0;) {
        out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
    }
}

bool is_surrogate(std::uint32_t code) {
    return code >= 0xD800 && code < 0xE000;
}

/// The length of the well-formed character that starts `text`, or 0.
std::size_t character_length(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text[0]);
    if (lead < 0x80) {
        return 1;
    }
    const std::size_t length = 2U + static_cast<unsigned>(lead >= 0xE0) + static_cast<unsigned>(lead >= 0xF0);
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
        return 0;
    }
    std::uint32_t code = lead & (0x7FU >> length);
    for (const char follower : text.substr(1, length - 1)) {
        const auto byte = static_cast<std::uint8_t>(follower);
        if ((byte & 0xC0U) != 0x80) {
            return 0;
        }
        code = (code << 6U) | (byte & 0x3FU);
    }
    const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    return overlong || is_surrogate(code) || code > 0x10FFFF ? 0 : length;
}

std::string from_utf16(std::span<const std::uint8_t> bytes) {
    const std::size_t high = bytes[0] == 0xFE || bytes[0] == 0 ? 0 : 1;
    const auto unit = [&](std::size_t at) {
        return static_cast<std::uint32_t>(bytes[at + high] * 256 + bytes[at + 1 - high]);
    };
    std::string out;
    out.reserve(bytes.size() / 2);
    for (std::size_t at = unit(0) == 0xFEFF ? 2 : 0; at + 1 < bytes.size(); at += 2) {
        std::uint32_t code = unit(at);
        if ((code & 0xFC00U) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
        }
        append_utf8(out, is_surrogate(code) ? 0xFFFD : code);
    }
    return out;
}

} // namespace

std::string valid_utf8(std::string_view text) {
    std::string out;
    out.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        if (length == 0) {
            append_utf8(out, static_cast<std::uint8_t>(text[0]));
        }
        out += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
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
