// Which bone each vertex sees, from inside its own piece.
#pragma once

#include "rigging/weights/claims.h"

namespace sinew::rigging::weights {

struct Sight {
    Anchor anchor;        ///< Without stiffness where the nearest bone is hidden.
    SurfacePoint beneath; ///< Where the way to the bone enters another piece, and how far that is from the vertex.
    bool bare = false;    ///< The bone is inside no piece there.
    bool foreign = false; ///< The bone is inside other pieces, and nowhere inside this one.
    bool swings = false;  ///< The bone is of a loose chain that belongs to this piece.
};

[[nodiscard]] std::vector<Sight> find_sights(const BindInputs& character, const Claims& claims);

} // namespace sinew::rigging::weights
