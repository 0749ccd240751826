// File names as a URI spells them.
#pragma once

#include <string>
#include <string_view>

namespace sinew {

/// Decodes %20 and its like.
[[nodiscard]] std::string percent_decoded(std::string_view text);
[[nodiscard]] std::string percent_encoded(std::string_view name);

} // namespace sinew
