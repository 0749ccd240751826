// How a clip meets the floor.
#pragma once

#include "body/hull.h"

namespace sinew {

/// In the scene's units and space.
struct Footwork {
    float floor = 0;
    float depth = 0;           ///< The deepest that the surface goes below the floor.
    float speed = 0;           ///< Over the floor, a second. For a gait in place, the speed that suits its feet.
    float slide = 0;           ///< How far even the stillest foot on the floor slides, in a second of the clip.
    glm::vec3 treadmill{0.0F}; ///< The floor's velocity under a gait in place.
    bool on_foot =
        false; ///< Whether a foot is ever on or under the floor. What swims or flies may well pass through it.
};

[[nodiscard]] Footwork measure_footwork(const Character& character, const Clip& clip);

} // namespace sinew
