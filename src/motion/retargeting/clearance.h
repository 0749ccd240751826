// Keeping a person's arms out of the body, and legs out of each other, by the least and smoothest change.
#pragma once

#include "motion/retargeting/performance.h"
#include "motion/retargeting/shells.h"

namespace sinew::retargeting {

/// The points of a lower limb that are kept out of the shells.
struct LimbProbes {
    std::vector<std::size_t> shells{}; ///< Those that it must clear.
    PreparedHull points{};
    std::vector<float> allowed{}; ///< How deep each may go.
};

/// What these passes know of a character's surface. It is empty for one that is no biped, or has no flesh.
struct Solid {
    std::vector<Shell> shells{};
    std::vector<LimbProbes> probes{}; ///< For each chain. Only an arm's or a leg's has any.
};

[[nodiscard]] Solid make_solid(const Scene& scene, const Body& body);

/// Turns each limb of that kind at its root and its middle joint, in the frames in which it would sink into the solid.
void keep_clear(const Body& body, const Solid& solid, ChainKind kind, const Performance& performance,
                std::vector<Frame>& frames);

/// Turns each arm away from the trunk by `angle`, and less as it points outwards already.
void space_arms(const Body& body, float angle, std::vector<Frame>& frames);

} // namespace sinew::retargeting
