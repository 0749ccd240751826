// A clip's morph target keys on another character, whose shapes are found by their names.
#pragma once

#include "faces/curves.h"

namespace sinew::faces {

struct CarriedMorphs {
    std::vector<Track> tracks{};
    ShapeSet unfollowed{}; ///< The motion's shapes that move and have no namesake.
};

/// A track for each of the character's meshes that has a shape which `clip` keys, at the clip's own times. With
/// `mirror`, a left shape takes the right one's keys.
[[nodiscard]] CarriedMorphs carry_morphs(const Scene& motion, const Clip& clip, const Scene& character, bool mirror);

} // namespace sinew::faces
