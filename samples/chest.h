// The sample prop.
#pragma once

#include <sinew/scene.h>

namespace sinew::samples {

/// An open oak chest with iron straps, full of coins and glowing crystals.
[[nodiscard]] Scene treasure_chest();

} // namespace sinew::samples
