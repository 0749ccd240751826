// What the hero can hold and wear.
#pragma once

#include <sinew/scene.h>

namespace sinew::samples {

/// Its origin is in the grip, its blade runs along +Y, and its edges face +Z and -Z.
[[nodiscard]] Scene sword();

/// Both are modelled in place on the hero.
[[nodiscard]] Scene skirt();
[[nodiscard]] Scene cape();

} // namespace sinew::samples
