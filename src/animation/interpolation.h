// The value of one track at one time, as glTF defines it.
#pragma once

#include <sinew/animation.h>

namespace sinew {

/// The shorter way from `from` to `to`, at constant speed.
[[nodiscard]] glm::quat slerp(const glm::quat& from, const glm::quat& to, float amount);

/// Writes one value of the track to `out`, which is as wide as that. `time` clamps.
void sample_track(const Track& track, float time, std::span<float> out);

/// Sets the property that the track drives, which for a `Transform` may not be morph weights.
void sample_track(const Track& track, float time, Transform& local);
void sample_track(const Track& track, float time, Pose& pose);

} // namespace sinew
