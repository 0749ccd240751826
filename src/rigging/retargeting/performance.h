// A motion as evenly spaced frames, with +Y up, setting out from the origin along +Z.
#pragma once

#include "figure.h"

#include <sinew/retarget.h>

namespace sinew::retargeting {

struct Performance {
    /// The frames from `first` to `last` are the clip. Those around them let filters see what comes before and after.
    std::vector<Frame> frames{};
    std::size_t first = 0;
    std::size_t last = 0;
    float duration = 0; ///< Seconds from `first` to `last`.
    float rate = 30;    ///< Frames a second.
    bool loops = false;
};

/// Samples the part of `clip` that `options` picks. Throws `bad_argument` or `limit`.
[[nodiscard]] Performance perform(const Scene& scene, const Clip& clip, const Figure& figure,
                                  const RetargetOptions& options);

/// Eases the end of `frames` into their first pose, moved on by their travel, which it returns.
glm::vec3 close_loop(const Figure& figure, std::span<Frame> frames, float rate);

/// Takes out the travel over the floor, and keeps the sway about it.
void keep_in_place(const Figure& figure, std::span<Frame> frames, float rate);

} // namespace sinew::retargeting
