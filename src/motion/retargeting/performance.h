// A motion as evenly spaced frames, with +Y up, setting out from the origin along +Z.
#pragma once

#include "motion/editing/editor.h"

namespace sinew::retargeting {

struct Performance {
    /// The frames from `first` to `last` are the clip. Those around them let filters see what comes before and after.
    std::vector<Frame> frames{};
    std::size_t first = 0;
    std::size_t last = 0;
    float rate = 30; ///< Frames a second of the source.
    bool loops = false;
    bool curves = false; ///< Whether each turn of the loop sets out in a new direction.
    bool keyed = false;  ///< Whether it is key poses on the mannequin, whose floor and front need not be guessed.

    /// The clip's own among `all`, which has an item for each frame.
    template <typename Frames>
    [[nodiscard]] auto kept(Frames& all) const {
        return std::span(all).subspan(first, last - first + 1);
    }
};

/// A body that stands in its scene performs on its own floor, at height 0. With `keep_place`, it starts
/// where its clip has it. Throws `failed`.
[[nodiscard]] Performance perform(const Scene& scene, const Clip& clip, const Body& body, Timing timing, bool loop,
                                  bool keep_place);

/// Swaps left and right in both.
void mirror(Body& body, Performance& performance);

} // namespace sinew::retargeting
