// Sorting and normalising the weights of many vertices at once.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// What `set_influences` makes of four joints and weights a vertex, where they are as nearly all are: of distinct
/// joints, and of ordinary size. `out` starts as zeros, and a vertex that is left undone has no first weight.
void set_ordinary_influences(std::span<const std::uint32_t> joints, std::span<const glm::vec4> weights,
                             std::span<Influences> out);

} // namespace sinew
