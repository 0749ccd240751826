// What a body holds and wears.
#pragma once

#include "body/body.h"

namespace sinew {

/// Whether the node hangs from a socket, such as "RightHandSocket". Its mesh is then a prop, and no part of the body.
[[nodiscard]] bool hangs_from_socket(const Scene& scene, Index node);

/// The radius of the bone from `joint` to `end`, with the skirt that hangs round it.
[[nodiscard]] float skirted_radius(const Body& body, Index joint, Index end);

} // namespace sinew
