// The times at which to key something that follows several tracks.
#pragma once

#include <sinew/scene.h>

namespace sinew {

struct MergedTimes {
    std::vector<float> times{};
    Interpolation interpolation = Interpolation::linear; ///< `step` where all the tracks step.
};

/// The times of all their keys. Where straight lines cannot stand for a track, more lie between, and so many that there
/// are about `rate` a second. `width` is the numbers that each time will cost. Throws `limit`.
[[nodiscard]] MergedTimes merged_times(std::span<const Track* const> tracks, std::size_t width, float rate = 0);

} // namespace sinew
