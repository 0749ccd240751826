// The value of one track at one time, as glTF defines it.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// The shorter way from `from` to `to`, at constant speed.
[[nodiscard]] glm::quat slerp(const glm::quat& from, const glm::quat& to, float amount);

/// Writes one value of the track to `out`, which is as wide as that. `time` clamps.
void sample_track(const Track& track, float time, std::span<float> out);

} // namespace sinew
