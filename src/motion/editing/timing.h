// Which moments of a clip are taken, and its tracks at them.
#pragma once

#include <sinew/retarget.h>

namespace sinew {

/// The times of the keys of the clip's densest track.
[[nodiscard]] std::span<const float> key_times(const Clip& clip);

/// The clip's own frames a second, or a multiple or a share of that which is within bounds.
[[nodiscard]] float key_rate(const Clip& clip);

/// Evenly spaced moments of the source, which become a whole number of the new clip's frames.
struct Timing {
    float start = 0;        ///< Seconds, in the source.
    float end = 0;          ///< As above.
    double step = 0;        ///< As above, from one moment to the next.
    std::size_t steps = 1;  ///< A multiple of `stride`.
    std::size_t stride = 1; ///< The steps from one key of the new clip to the next.
    float duration = 0;     ///< Of the new clip.

    [[nodiscard]] float at(double i) const { return static_cast<float>(start + step * i); }

    /// The new clip's keys: their count, the time of each, and its moment in the source. That is a hair later for a
    /// `stepped` track, whose key may have been rounded.
    [[nodiscard]] std::size_t keys() const { return duration > 0 ? steps / stride + 1 : 1; }
    [[nodiscard]] float time(std::size_t key) const;
    [[nodiscard]] float moment(std::size_t key, bool stepped = false) const;

    /// Makes the last moment the source's very end, as a loop needs. This changes the pace by under half a frame.
    void stretch_to_end() { step = end > start ? double{end - start} / static_cast<double>(steps) : step; }
};

/// Whether the options change which moments of a clip are played, or how fast.
[[nodiscard]] bool retimes(const RetargetOptions& options);

/// `width` is the number of placements in a frame. Throws `bad_argument` or `limit`.
[[nodiscard]] Timing plan_timing(const Clip& clip, const RetargetOptions& options, std::size_t width);

/// A track of the source on the new clip's keys, and those of its events that are left, at their new times.
[[nodiscard]] Track retimed(const Track& track, const Timing& timing);
[[nodiscard]] std::vector<ClipEvent> retimed(std::vector<ClipEvent> events, const Timing& timing);

} // namespace sinew
