// Keeping a person's arms out of the body, and legs out of each other, by the least and smoothest change.
#pragma once

#include "motion/retargeting/performance.h"
#include "motion/retargeting/shells.h"

namespace sinew::retargeting {

/// What these passes know of a character's surface. It is empty for one that is no biped, or has no flesh.
struct Solid {
    Hull samples{};
    std::vector<Shell> shells{};
};

[[nodiscard]] Solid make_solid(const Scene& scene, const Body& body);

/// Turns each limb of that kind at its root and its middle joint, in the frames in which it would sink into the solid.
void keep_clear(const Body& body, const Solid& solid, ChainKind kind, const Performance& performance,
                std::vector<Frame>& frames);

/// Turns each arm away from the trunk by `angle`, and less as it points outwards already.
void space_arms(const Body& body, float angle, std::vector<Frame>& frames);

} // namespace sinew::retargeting
