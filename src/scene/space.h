// Changes of space that only the formats need.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// Half a turn about Y, in vertices, nodes and clips alike, so that a node without a rotation gains none. Doing it
/// twice gives the same bits back.
void turn_round(Scene& scene);

} // namespace sinew
