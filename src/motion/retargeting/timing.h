// Which moments of a clip are taken, and a body's frames at them.
#pragma once

#include "body/frames.h"

#include <sinew/animation.h>
#include <sinew/retarget.h>

namespace sinew::retargeting {

/// The times of the keys of the clip's densest track.
[[nodiscard]] std::span<const float> key_times(const Clip& clip);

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

/// A track of the source that is no rotation, on the new clip's keys.
[[nodiscard]] Track retimed(const Track& track, const Timing& timing);

/// Eases the end of such a track into its first value.
void close_values(Track& track);

/// `width` is the number of placements in a frame. Throws `bad_argument` or `limit`.
[[nodiscard]] Timing plan_timing(const Clip& clip, const RetargetOptions& options, std::size_t width);

class FrameSampler {
public:
    FrameSampler(const Scene& scene, const Clip& clip, const Body& body)
        : scene_(scene), clip_(clip), body_(body), pose_(default_pose(scene)), model_(scene.nodes.size()) {}

    /// In the scene's space.
    Frame operator()(float time);

    /// The nodes, as the last call left them.
    [[nodiscard]] std::span<const Affine> model() const { return model_; }

private:
    const Scene& scene_;
    const Clip& clip_;
    const Body& body_;
    Pose pose_;
    std::vector<Affine> model_;
};

/// A capture without the rows at which its body leaps away and back, or nothing where it has none between those times.
[[nodiscard]] std::optional<Clip> bridge_bad_rows(const Scene& scene, const Clip& clip, const Body& body,
                                                  const Timing& timing, Warnings& warnings);

/// Where the first key is a calibration pose, neutral and left with a jump, the time of the first true one. Otherwise
/// 0. That is the second key, unless a filter has smeared the jump over a few more.
[[nodiscard]] float end_of_calibration(const Scene& scene, const Clip& clip, const Body& body);

} // namespace sinew::retargeting
