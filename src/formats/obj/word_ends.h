// Finding where all words end before reading any, so that no number waits for the one before it (Langdale and Lemire
// 2019, "Parsing Gigabytes of JSON per Second").
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sinew::obj {

/// The places of the blanks, control characters and slashes in a short text.
class WordEnds {
public:
    static constexpr std::size_t longest_text = 4096;

    /// 16 bytes past the text's end must be readable, and some of them may be listed too.
    [[nodiscard]] const std::uint16_t* find(std::string_view text);

private:
    std::array<std::uint8_t, longest_text> flags_{};
    std::array<std::uint16_t, longest_text + 8> places_{};
};

} // namespace sinew::obj
