// A joint map's content, which a recipe may also hold.
#pragma once

#include <sinew/json.h>
#include <sinew/retarget.h>

namespace sinew {

inline constexpr StoredFormat joint_map_format{.noun = "joint map", .tag = "sinew-joint-map", .version = 1};

[[nodiscard]] JointMapFile read_joint_map(const Json& root);
[[nodiscard]] std::string joint_map_text(const JointMap& map);

} // namespace sinew
