// From a surface to a `Body`. docs/methods/fitting.md gives the method.
#pragma once

#include "body/body.h"
#include "perception/votes.h"
#include "rigging/fitting/pieces.h"

#include <sinew/rig.h>

namespace sinew::rigging::fitting {

struct Fitted {
    /// Complete and named. `Body::from_scene` starts from the scene as `RigReport::placement` leaves it.
    Body body{};
    Scene skeleton{}; ///< The body's nodes and their skin, in that placed scene.
    RigReport report{};
    std::vector<bool> still{};             ///< As `SortedSurface::still`.
    std::vector<perception::Vote> votes{}; ///< With their points in that placed scene.
    std::string refusal{}; ///< Why the surface is no creature, or empty. The rest is then the best guess.
};

/// Throws `failed` for two creatures, and `bad_argument` for an unknown template or marker.
[[nodiscard]] Fitted fit(const Outside& outside, const RigOptions& options);

/// Lowers the confidence of each chain of `body` that tears or stays behind in `scene`, which is bound to it, and adds
/// the doubts.
void try_bending(const Scene& scene, const Body& body, RigReport& report);

} // namespace sinew::rigging::fitting
