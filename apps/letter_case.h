// Comparing names and extensions, in the command and in the viewer.
#pragma once

#include <sinew/files.h>

#include <algorithm>

namespace sinew {

/// Lowers A to Z only, whatever the locale.
[[nodiscard]] inline std::string folded(std::string text) {
    std::ranges::transform(text, text.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
    return text;
}

/// With its dot, in lower case.
[[nodiscard]] inline std::string extension_of(const std::filesystem::path& path) {
    return folded(to_utf8(path.extension()));
}

} // namespace sinew
