// Comparing names, in the command and in the viewer.
#pragma once

#include <algorithm>
#include <string>

namespace sinew {

/// Lowers A to Z only, whatever the locale.
[[nodiscard]] inline std::string folded(std::string text) {
    std::ranges::transform(text, text.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
    return text;
}

} // namespace sinew
