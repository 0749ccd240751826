// How far finishing has moved a character's surface in its clips.
#pragma once

#include "finishing/workpiece.h"

namespace sinew::finishing {

struct Deviation {
    float metres = 0;
    float share = 0; ///< Of the longest side of the character's box.
    Index clip = none;
};

/// The largest, over a sample of the vertices and of the moments of each clip.
[[nodiscard]] Deviation largest_deviation(const Scene& original, const Workpiece& work);

} // namespace sinew::finishing
