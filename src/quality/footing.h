// How a clip meets the floor.
#pragma once

#include "body/hull.h"

#include <sinew/quality.h>

namespace sinew::quality {

[[nodiscard]] Frame frame_of(const Scene& scene, const Body& body, const Clip& clip, float time);

class Footing {
public:
    /// Both must outlive it.
    Footing(const Scene& scene, const Body& body);

    /// Sets the foot slide, the floor penetration and the speed. Returns whether a foot is ever on or under the floor:
    /// a body that swims or flies may well pass through it.
    bool measure(const Clip& clip, ClipQuality& quality) const;

private:
    [[nodiscard]] float floor_of(std::vector<float> lowest) const;

    /// How far the stillest point of the feet that is on the floor in both frames has moved over the ground, which
    /// itself moved by `ground`. A foot that only skims the floor while another stands does not count.
    [[nodiscard]] std::optional<glm::vec3> least_slip(const Frame& from, const Frame& to, float floor,
                                                      const glm::vec3& ground) const;

    const Scene* scene_;
    const Body* body_;
    Hull whole_;
    Hull feet_;
};

} // namespace sinew::quality
