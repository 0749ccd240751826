// The words in the name of a joint, a mesh or a morph target.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// The runs of letters in lower case, also cut where the case changes: "Bip01LUpperArm" is bip, l, upper, arm.
[[nodiscard]] std::vector<std::string> words_of(std::string_view name);

} // namespace sinew
