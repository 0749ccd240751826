// The sample creatures: bare meshes that stand on the floor and face +Z.
#pragma once

#include <sinew/scene.h>

namespace sinew::samples {

[[nodiscard]] Scene fox();

/// With four legs, and its wings spread.
[[nodiscard]] Scene dragon();

[[nodiscard]] Scene ant();

} // namespace sinew::samples
