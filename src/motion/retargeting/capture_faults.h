// What a capture holds besides its motion: bad rows, and a calibration pose.
#pragma once

#include "motion/editing/analysis.h"
#include "motion/editing/timing.h"

namespace sinew::retargeting {

/// A capture without the rows at which its body leaps away and back, or nothing where it has none between those times.
[[nodiscard]] std::optional<Clip> bridge_bad_rows(const Scene& scene, const Clip& clip, const Body& body,
                                                  const Timing& timing, Warnings& warnings);

/// Where the first key is a calibration pose, neutral and left with a jump, the time of the first true one. Otherwise
/// 0. That is the second key, unless a filter has smeared the jump over a few more.
[[nodiscard]] float end_of_calibration(const Scene& scene, const Clip& clip, const Body& body);

} // namespace sinew::retargeting
