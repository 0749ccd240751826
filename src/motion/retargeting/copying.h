// A clip between two copies of one skeleton, which needs no retargeting.
#pragma once

#include "motion/retargeting/timing.h"

namespace sinew::retargeting {

/// The clip with all its keys on the character's nodes, or nothing where the two skeletons differ.
[[nodiscard]] std::optional<Clip> copy_clip(const Scene& motion, const Clip& clip, const Scene& character,
                                            Warnings& warnings);

/// Trims, paces, loops and holds in place a clip of the scene's own, as far as the options ask.
void edit_clip(const Scene& scene, const Body& body, const RetargetOptions& options, Clip& clip);

} // namespace sinew::retargeting
