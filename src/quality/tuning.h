// The tuned numbers of the quality measure.
#pragma once

#include "geometry/rotations.h"

namespace sinew::quality::tuning {

/// At its limit a measure halves the confidence. Its cost grows with its square.
namespace limit {
inline constexpr float trial_stretch = 0.3F;
inline constexpr float stray_joints = 0.25F;
inline constexpr float stretch = 0.5F;
inline constexpr float foot_slide = 0.45F;        ///< Sizes a second.
inline constexpr float floor_penetration = 0.14F; ///< Of the size.
inline constexpr float body_penetration = 0.45F;
} // namespace limit

inline constexpr float each_doubt = 0.7F; ///< What a doubt about the fit leaves of the confidence.

namespace surface {
inline constexpr std::size_t triangles = 8000; ///< Of a denser mesh, every so many are taken.
inline constexpr std::size_t dots = 2000;      ///< That stand for the surface, in telling inside from outside.
inline constexpr float least_edge = 0.003F;    ///< Of the size. It is added to each edge, or a sliver's would count.
inline constexpr float inside = 0.7F;          ///< A winding number from which a point is well inside,
inline constexpr float free = 0.5F;            ///< one below which a limb at rest is free there,
inline constexpr float outside = 0.25F;        ///< and one below which a joint is outside,
inline constexpr float near_skin = 0.03F;      ///< unless it is within this share of the size of the surface.
inline constexpr std::size_t frames = 12;      ///< Of a clip, in which the surface is measured.
} // namespace surface

namespace winding {
inline constexpr std::size_t leaf = 8;  ///< The most discs in a branch that is not split.
inline constexpr float far_off = 1.25F; ///< Diagonals of its box, from which a branch counts as one disc.
} // namespace winding

/// How far joints are bent on trial: about as in a brisk walk.
namespace trial {
inline constexpr float limb = 35 * degree;
inline constexpr float back = 25 * degree; ///< Shared among a chain's joints.
} // namespace trial

} // namespace sinew::quality::tuning
