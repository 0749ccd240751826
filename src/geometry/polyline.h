// Lines through space, as points about one unit apart.
#pragma once

#include <sinew/transform.h>

#include <span>
#include <vector>

namespace sinew {

/// Never empty. A position along it is an index, which may have a fraction, and which clamps.
using Polyline = std::vector<glm::vec3>;

[[nodiscard]] inline float last_position(const Polyline& line) {
    return static_cast<float>(line.size() - 1);
}

[[nodiscard]] glm::vec3 point_at(const Polyline& line, float position);

/// The unit direction of the chord between two positions.
[[nodiscard]] glm::vec3 chord(const Polyline& line, float from, float to);

/// The points from one position to another, which may be the lesser.
[[nodiscard]] Polyline stretch_of(const Polyline& line, float from, float to);

/// `first` and then `second`, evenly spaced.
[[nodiscard]] Polyline joined(Polyline first, const Polyline& second);

/// Averages each point but the two ends with its neighbours, `passes` times.
void relax(Polyline& line, int passes);

/// The same line with its points one unit apart, so that a position is a length.
[[nodiscard]] Polyline evenly_spaced(const Polyline& line);

/// The position of the line's point that is nearest to `point`, and the distance between them.
[[nodiscard]] float nearest_position(const Polyline& line, const glm::vec3& point);
[[nodiscard]] float distance_to(const Polyline& line, const glm::vec3& point);

/// Where a corner is expected, as a position, and how far from there costs 1.
struct CornerPrior {
    float position = 0;
    float spread = 1;
};

/// The rising positions of the corners of the few straight bones that best follow `line` from end to end. Lying
/// `tolerance` from the bones, on average, costs 1.
[[nodiscard]] std::vector<float> find_corners(const Polyline& line, std::span<const CornerPrior> priors,
                                              float tolerance);

} // namespace sinew
