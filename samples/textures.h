// Procedural textures, each of which tiles.
#pragma once

#include <sinew/image.h>

namespace sinew::samples {

struct Surface {
    Image colour;
    Image normal;
};

/// Oak, with its grain along U.
[[nodiscard]] Surface wood_surface();

/// Hammered iron with a little rust.
[[nodiscard]] Surface iron_surface();

/// A number from 0 to 1 that looks random, and is the same on every machine.
[[nodiscard]] float scatter(int a, int b);

} // namespace sinew::samples
