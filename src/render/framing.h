// Placing the camera as close as it can be while it sees every vertex.
#pragma once

#include <sinew/render.h>

namespace sinew::drawing {

/// Collects the poses that one camera must hold.
class Framing {
public:
    /// Keeps the direction and lens of `camera`.
    Framing(const Camera& camera, float aspect);

    /// Returns the height of the lowest of the points.
    float add(std::span<const glm::vec3> points, const Affine& to_scene);

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] Camera camera() const;

    /// A camera that holds `bounds` from every yaw, given how far any point is from the box's upright axis.
    [[nodiscard]] Camera circling_camera(float reach) const;

private:
    Camera camera_;
    float aspect_;
    glm::dmat3 axes_;
    glm::dvec2 slope_; ///< Of the view's sides, with the margin. 0 where they are parallel.
    glm::dvec2 high_;  ///< The offsets of the right and top sides that touch the points.
    glm::dvec2 low_;   ///< The same for the left and the bottom.
    Bounds bounds_;
};

} // namespace sinew::drawing
