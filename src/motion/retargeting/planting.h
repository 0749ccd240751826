// Giving the character its travel, and keeping its feet where the performer's are planted.
#pragma once

#include "body/hull.h"
#include "motion/retargeting/alignment.h"
#include "motion/retargeting/matching.h"
#include "motion/retargeting/performance.h"

namespace sinew::retargeting {

/// Takes `frames` with the body's centre at the origin, and sets them along the performer's path, over a floor at
/// height 0. Where both have legs, the body gives way first, so that these keep their directions as far as they can,
/// and IK does the rest.
void plant(const AlignedBody& performer, const Performance& performance, const AlignedBody& character,
           const std::vector<Hull>& hulls, const Match& match, bool literal, std::vector<Frame>& frames);

/// For `frames` that are on their floor already, but whose feet may dip through it. The legs bend for a dip, and a clip
/// that is under the floor throughout is raised.
void lift_feet(const Body& body, const std::vector<Hull>& hulls, float rate, std::vector<Frame>& frames);

} // namespace sinew::retargeting
