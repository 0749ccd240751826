// Which way a moving body faces, and how its path over the floor curves. Angles are radians about +Y.
#pragma once

#include "body/frames.h"
#include "geometry/signals.h"

namespace sinew {

/// A path that curves less is a straight one that drifts.
inline constexpr float least_curve = 20 * degree;

/// The way that the body faces in each frame, counted on past a whole turn. It holds still while the body tumbles.
[[nodiscard]] Signal headings(const Body& body, std::span<const Frame> frames);

/// How far the body turns from the first frame to the last, where its path bends with it. Otherwise 0.
[[nodiscard]] float curve_of(const Body& body, std::span<const Frame> frames, float rate);

/// The motion that turns about the upright through `from`, and takes that point along `way`.
[[nodiscard]] Transform step_from(const glm::vec3& from, const glm::vec3& way, float turn);

/// For each frame, the motion that has taken the body there from the first, without its sway: its `travel`, and with
/// `turning` its turn.
[[nodiscard]] std::vector<Transform> course(const Body& body, std::span<const Frame> frames, float rate, bool turning);

/// For a motion that does not scale.
[[nodiscard]] Transform reversed(const Transform& motion);
void displace(Frame& frame, const Transform& motion);

} // namespace sinew
