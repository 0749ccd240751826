// Editing a clip so that a held prop stays out of the body and the floor.
#pragma once

#include "dressing/figure.h"

namespace sinew::dressing {

/// What an arm carries.
struct Burden {
    const Chain* arm = nullptr;
    Index hand = none; ///< A joint.
    Points points{};   ///< A few of the prop's outermost, in the space of the hand's node.
};

/// Turns the wrist, and where that is not enough the shoulder, by the least that clears the prop, and eases into and
/// out of it. A loop stays one. Keys are made at `rate`. Returns how deep the prop still goes into the head or the
/// floor.
float carry_clear(const Scene& scene, const Figure& figure, const Burden& burden, float rate, Clip& clip);

/// Replaces the clip's track for that node and property, or adds it.
void put_track(Clip& clip, Track track);

} // namespace sinew::dressing
