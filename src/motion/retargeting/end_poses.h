// Clips that share an end pose on the performer are made to share it on the character too.
#pragma once

#include "motion/retargeting/performance.h"

#include <functional>

namespace sinew::retargeting {

/// Gives the character's frames for a performance.
using FitFrames = std::function<std::vector<Frame>(const Performance&)>;

/// The two frames that other clips may share. Only key poses have them, and a gait does not, or it would limp.
[[nodiscard]] std::vector<std::size_t> shared_ends(const Body& performer, const Performance& performance);

/// Planting and clearance look at a frame's neighbours, so one pose comes out differently in each clip. This eases the
/// shared ends of `frames` to what `fit` makes of that pose when it is held still.
void pin_end_poses(const Body& performer, const Performance& performance, const FitFrames& fit,
                   std::vector<Frame>& frames);

} // namespace sinew::retargeting
