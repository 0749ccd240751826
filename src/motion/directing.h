// The last step in making a clip, whatever its source.
#pragma once

#include <sinew/retarget.h>

namespace sinew {

/// Does what `part`, `over`, `additive` and `events` ask.
Warnings direct(const Character& character, const RetargetOptions& options, Clip& clip);

} // namespace sinew
