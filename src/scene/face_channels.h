// The nodes in which a VRM Animation keeps a face's keys. They are numbers and no places, so they hang from nothing,
// belong to no skeleton, and stay as they are when the scene is turned, moved or scaled.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// Leads the role of a node whose translation along X is the weight of the expression that is named after it.
inline constexpr std::string_view expression_role = "expression:";

/// The role of the node whose rotation is the gaze.
inline constexpr std::string_view gaze_role = "lookAt";

[[nodiscard]] inline bool is_face_channel(const Node& node) {
    return node.role.starts_with(expression_role) || node.role == gaze_role;
}

} // namespace sinew
