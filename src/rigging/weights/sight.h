// Which bone each vertex sees, from inside its own piece.
#pragma once

#include "rigging/weights/heat.h"

namespace sinew::weights {

struct Sight {
    Anchor anchor;        ///< Without stiffness where the nearest bone is hidden.
    SurfacePoint beneath; ///< Where the way to the bone enters another piece, and how far that is from the vertex.
    bool bare = false;    ///< The bone is inside no piece there.
    bool foreign = false; ///< The bone is inside other pieces, and nowhere inside this one.
};

[[nodiscard]] std::vector<Sight> find_sights(const Character& character);

} // namespace sinew::weights
