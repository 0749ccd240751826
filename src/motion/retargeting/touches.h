// Hands that touch in the result what they touch in the source: each other, a hip, a thigh or the face.
#pragma once

#include "motion/retargeting/alignment.h"
#include "motion/retargeting/clearance.h"
#include "motion/retargeting/matching.h"

namespace sinew::retargeting {

/// A person in motion.
struct Mover {
    const AlignedBody& aligned;
    const Solid& solid;
    std::span<const Frame> frames;
};

/// Moves the target's hands, which are in `frames`, by IK. Both must be bipeds.
void keep_touches(const Mover& source, const Mover& target, const Match& match, float rate, std::vector<Frame>& frames);

} // namespace sinew::retargeting
