// Which clip plays, and where it is.
#pragma once

#include <sinew/animation.h>

namespace sinew::viewer {

class Playback {
public:
    bool playing = false;
    bool loop = true;
    float speed = 1.0F;

    /// `none` is the default pose.
    [[nodiscard]] Index clip() const { return clip_; }
    [[nodiscard]] float time() const { return time_; }
    [[nodiscard]] float length() const { return length_; }

    /// The frames a second on which the clip was keyed, or 30 where its keys are too sparse to tell.
    [[nodiscard]] float frame_rate() const { return frame_rate_; }

    /// The number that the clip's author saw at that time: a first key on frame 1 counts as 1.
    [[nodiscard]] float frame_at(float time) const { return std::round((start_ + time) * frame_rate_); }

    /// Whether `advance` would change the pose.
    [[nodiscard]] bool moving() const { return (playing && length_ > 0) || fade_ > 0; }

    /// Goes to the start of a clip at once.
    void cut_to(const Scene& scene, Index clip);

    /// Plays a clip from its start, fading out the one before.
    void fade_to(const Scene& scene, Index clip);

    void toggle();
    void seek(float time);

    /// Pauses on the frame that lies `frames` from the nearest one.
    void step(int frames);

    void advance(float seconds);
    void sample_into(const Scene& scene, Pose& pose);

private:
    Index clip_ = none;
    float start_ = 0; ///< The time of the first key, from which `time_` and `length_` count.
    float time_ = 0;
    float length_ = 0;
    float frame_rate_ = 30;
    float fade_ = 0; ///< The share of the pose that still comes from `outgoing_`.
    Pose outgoing_;
};

} // namespace sinew::viewer
