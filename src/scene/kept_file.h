// The part of a `Kept` that code outside the formats may look at.
#pragma once

#include <sinew/kept.h>

#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// The reader that makes one derives from it, and adds what its writer needs.
struct KeptFile {
    std::vector<std::string> texts; ///< For each `Kept::item`, what was not read of it. Most are empty.
};

[[nodiscard]] inline std::string_view kept_text(const Kept& kept) {
    return kept.file ? std::string_view(kept.file->texts[kept.item]) : std::string_view();
}

} // namespace sinew
