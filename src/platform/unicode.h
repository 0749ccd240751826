// Text from files, made into UTF-8.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sinew {

/// `text` itself where it is UTF-8. Each byte that is not is read as Latin-1, as older tools wrote names.
[[nodiscard]] std::string valid_utf8(std::string_view text);

/// Whether a file that starts with these bytes is UTF-16, with or without a byte order mark.
[[nodiscard]] bool is_utf16(std::span<const std::uint8_t> start);

/// A text file's content without its byte order mark. UTF-16 becomes UTF-8; any other bytes stay as they are.
[[nodiscard]] std::string decode_text(std::span<const std::uint8_t> bytes);

/// Lowers A to Z only, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);

} // namespace sinew
