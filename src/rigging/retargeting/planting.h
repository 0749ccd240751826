// Giving the character its travel, and keeping its feet where the performer's are planted.
#pragma once

#include "contacts.h"

namespace sinew::retargeting {

/// Takes `frames` with the body's centre at the origin, and sets them on the floor at height 0 along the performer's
/// path. The body gives way first, so that the legs keep their directions as far as they can; IK does the rest.
void plant(const Scene& scene, const AlignedFigure& character, const Contacts& contacts, float rate,
           std::vector<Frame>& frames);

} // namespace sinew::retargeting
