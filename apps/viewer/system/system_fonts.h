// Finding the system's fonts.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sinew::viewer {

struct FontFile {
    std::string name;
    std::vector<char> bytes; ///< TrueType or OpenType.
    int index = 0;           ///< Within a collection.
};

/// The system's interface font where that has `character`, or else any font that may have it.
[[nodiscard]] std::optional<FontFile> system_font(char16_t character);

} // namespace sinew::viewer
