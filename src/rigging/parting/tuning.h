// Every tuned number of parting. Lengths are in radii of the limb at that place, unless they say otherwise.
#pragma once

#include "geometry/rotations.h"

namespace sinew::rigging::parting::tuning {

/// Where a limb grows out of the body.
namespace root {
inline constexpr float bone_share = 0.3F;       ///< Of the upper bone: an armpit or a crotch lies so far down,
inline constexpr float radii = 1.5F;            ///< or so far, on a stout limb.
inline constexpr float shortest_slit = 0.25F;   ///< Of the upper bone, and at least a radius: less is a deep armpit.
inline constexpr std::size_t fewest_edges = 12; ///< Of a slit: a coarser one is an armpit that was modelled so.
} // namespace root

/// Moving a seam into its crease.
namespace cut {
inline constexpr float band = 1;        ///< The furthest that it moves.
inline constexpr float loyalty = 0.5F;  ///< The cost of moving it by a radius against the weights; its length costs 1.
inline constexpr float crease = 2;      ///< Concave curvature, times this, divides the cost of its length,
inline constexpr float cheapest = 0.1F; ///< down to this.
} // namespace cut

/// Telling two things that touch from one that is wide, such as a skirt or a robe.
namespace seam {
inline constexpr float bank = 0.7F;                ///< The width of the skin that is looked at on each side.
inline constexpr float least_crease = 20 * degree; ///< The mean angle between those two.
inline constexpr float furthest_on_leg = 1.3F;     ///< From the bone. A skirt's middle lies further from it.
inline constexpr float furthest_on_arm = 1.8F;     ///< An arm is flatter, and less well centred on its bones.
inline constexpr float thin_bridge = 0.7F;         ///< Of the way around the limb: a shorter loop needs no crease.
inline constexpr float longest_flat = 0.4F;        ///< Likewise: a cut that runs further outside a crease is doubted.
inline constexpr float largest_island = 0.25F;     ///< Of the limb's area: a smaller patch goes with what surrounds it.
inline constexpr std::size_t fewest_edges = 5;     ///< Of a loop: a strap or a strut was modelled with fewer.
inline constexpr std::size_t most_samples = 200;
} // namespace seam

namespace wound {
inline constexpr float gap = 3e-4F;        ///< Of the character's size. No later welding closes so wide a cut.
inline constexpr float bulge = 0.25F;      ///< Of its width: the most that a limb's wound is rounded out by.
inline constexpr float folded_ear = 3;     ///< A triangle that faces inwards counts as so much longer.
inline constexpr float fade = 1.5F;        ///< From the root, over which the two sides' weights come apart.
inline constexpr float least_own = 0.5F;   ///< A vertex with less weight of its own side takes its neighbours',
inline constexpr int smoothing_passes = 8; ///< which are evened out so many times.
} // namespace wound

} // namespace sinew::rigging::parting::tuning
