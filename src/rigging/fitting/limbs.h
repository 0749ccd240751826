// The arms, legs, wings and fins that the network sees, each with its ridge where the solid shows one.
#pragma once

#include "evidence.h"

namespace sinew::rigging::fitting {

/// Its points are always in the terms of a left limb.
struct SeenLimb {
    std::size_t side = 0; ///< 0 for the left.
    Tally tally{};
    Polyline ridge{}; ///< From the body's deepest point to the limb's tip, or empty where it does not stand free.
};

/// The same as a right limb's, for `side` 1, and the other way round.
[[nodiscard]] Landmarks sided(Landmarks marks, std::size_t side);

[[nodiscard]] Polyline line_through(const Landmarks& marks);

/// The line from a limb's root to its tip: along its ridge where it has one, and else through its landmarks.
[[nodiscard]] Polyline line_of(const SeenLimb& limb);

/// Those with most skin come first.
[[nodiscard]] std::vector<SeenLimb> find_limbs(const Evidence& evidence);

/// Gives each vote for a limb to the nearest of `limbs`, and counts them anew.
void share_votes(const Evidence& evidence, std::span<SeenLimb> limbs);

} // namespace sinew::rigging::fitting
