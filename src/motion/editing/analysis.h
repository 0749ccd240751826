// Reading a clip on a body: its frames, whether it loops, and where its floor is.
#pragma once

#include "body/course.h"

#include <sinew/animation.h>

namespace sinew {

/// The scene, the clip and the body must outlive it.
class FrameSampler {
public:
    FrameSampler(const Scene& scene, const Clip& clip, const Body& body)
        : scene_(scene), clip_(clip), body_(body), model_(scene.nodes.size()) {}

    /// In the scene's space.
    Frame operator()(float time);

    /// The nodes, as the last call left them.
    [[nodiscard]] const Pose& pose() const { return pose_; }
    [[nodiscard]] std::span<const Affine> model() const { return model_; }

private:
    const Scene& scene_;
    const Clip& clip_;
    const Body& body_;
    Pose pose_;
    std::vector<Affine> model_;
};

/// One more frame than `steps`, evenly spread from the clip's first key to its last.
[[nodiscard]] std::vector<Frame> sample_frames(const Scene& scene, const Body& body, const Clip& clip,
                                               std::size_t steps);

/// The step over the floor that takes the body from one frame to the other, with any turn of more than `least_turn`.
[[nodiscard]] Transform lap_between(const Body& body, const Frame& first, const Frame& last, float least_turn);

/// Whether `last` is `first`, moved on by `lap`.
[[nodiscard]] bool ends_as_it_starts(const Body& body, const Frame& first, const Frame& last, const Transform& lap);

/// Whether it is meant to be repeated. A blow also ends as it began, so what tells a loop from it is the name, or
/// motion that flows through the seam.
[[nodiscard]] bool is_loop(const Scene& scene, const Body& body, const Clip& clip);

/// Whether some word of the clip's name starts with one of these.
[[nodiscard]] bool is_named_as(const Clip& clip, std::span<const std::string_view> stems);

/// The level that a body comes down to, from the height of its lowest point in each frame.
[[nodiscard]] float lowest_level(Signal lowest);

/// The height of the floor that such a clip plays on: the body's own where it stands in its scene, or else that level.
[[nodiscard]] float floor_of(const Body& body, const Signal& lowest);

} // namespace sinew
