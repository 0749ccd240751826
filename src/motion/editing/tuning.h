// The tuned numbers of reading and editing a clip. Lengths are leg lengths unless they say otherwise.
#pragma once

#include <cstddef>

namespace sinew::editing {

namespace sampling {
inline constexpr float least_rate = 30;   ///< Frames a second, below which feet cannot be followed.
inline constexpr float most_rate = 120;   ///< As above: no eye sees more.
inline constexpr float usual_gap = 0.25F; ///< The quantile of the gaps between keys that is a frame of a thinned clip.
inline constexpr float same_time = 1e-4F; ///< Seconds: a stepped key so near a frame is on it.
inline constexpr double most_placements = 1U << 25U; ///< Frames times joints: 1 GB.
} // namespace sampling

namespace looping {
inline constexpr float closed = 0.01F;        ///< Ends this near are one pose.
inline constexpr float nearly_closed = 0.01F; ///< Of the size: the most that a joint is off at a loop's seam,
inline constexpr float last_step = 1.5F;  ///< or so many frames' movement, as some loops leave their last frame out.
inline constexpr float frame = 1.0F / 30; ///< Seconds, over which speed is measured.
inline constexpr float flowing = 0.5F;    ///< Of the mean speed: a gesture starts and ends slower.
inline constexpr float onward = 0.7F;     ///< The cosine between the velocities before and after the seam.
inline constexpr int moments = 8;         ///< At which the mean speed is measured.
inline constexpr float easing = 1;        ///< Seconds over which a gap is closed.
inline constexpr float carries = 0.5F;    ///< Of the body's travel: a node that goes so far carries it.
inline constexpr float idle = 1e-4F; ///< Units, and half radians: what rounding leaves of a travel that is taken out.
} // namespace looping

namespace feet {
inline constexpr float rate = 30;            ///< Frames a second.
inline constexpr float most_frames = 900;    ///< A longer clip is looked at less often.
inline constexpr float low_quantile = 0.05F; ///< Of the lowest point's heights: those below are dips through the floor.
inline constexpr float contact = 0.01F;      ///< Of the size: a point so near the floor is on it.
inline constexpr float at_zero = 0.03F;      ///< Of the size: a clip whose lowest points are so near Y = 0 plays there.
inline constexpr float treadmill = 0.05F;    ///< Sizes a second: feet that go faster under a still body walk in place.
} // namespace feet

namespace events {
inline constexpr float rate = 60;           ///< Frames a second: a galloping foot is down for only a few.
inline constexpr float longest = 600;       ///< Seconds. A longer clip is a whole recording, and is not searched.
inline constexpr float contact = 0.02F;     ///< Of the size: a foot so near the floor is down,
inline constexpr float resting = 0.5F;      ///< once its stillest point moves less than this in a second,
inline constexpr float slipping = 0.4F;     ///< or less than this share of the body's speed.
inline constexpr float least_step = 0.1F;   ///< A foot that has moved less has only shuffled.
inline constexpr float kicking = 0.25F;     ///< A foot that stays lower is stepping, and strikes nothing.
inline constexpr float least_thrust = 0.1F; ///< How far a blow goes forwards,
inline constexpr float as_hard = 0.7F;      ///< and its share of the hardest blow in the clip.
inline constexpr float recovery = 0.3F;     ///< Seconds: what lands sooner is part of the same blow.
inline constexpr float spent = 0.25F;       ///< Of its top speed forwards, at which a thrust has landed.
} // namespace events

namespace layers {
inline constexpr float fade = 0.15F;    ///< Seconds in which a gesture takes over from the clip under it, or gives way.
inline constexpr float overhang = 0.2F; ///< Of a loop: a gesture that outlasts it by less is hurried to fit.
} // namespace layers

} // namespace sinew::editing
