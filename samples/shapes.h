// Modelling with signed distances. The formulas follow Quilez, "Distance functions" and "Smooth minimum".
#pragma once

#include <sinew/transform.h>

#include <functional>
#include <vector>

namespace sinew::samples {

/// Roughly the distance from a point to a solid's surface, negative inside. Lengths are in metres.
using Shape = std::function<float(const glm::vec3&)>;

/// A place on a `tube`, and the tube's radius there.
struct Knot {
    glm::vec3 centre;
    float radius;
};

[[nodiscard]] Shape ellipsoid(const glm::vec3& centre, const glm::vec3& radii);
[[nodiscard]] Shape rounded_box(const glm::vec3& centre, const glm::vec3& half_size, float rounding);

/// The solid that a ball sweeps from knot to knot.
[[nodiscard]] Shape tube(std::vector<Knot> knots);

/// Everything behind the plane through `point` that faces `normal`.
[[nodiscard]] Shape behind(const glm::vec3& point, const glm::vec3& normal);

/// Everything between the planes at right angles to the line from `from` to `to`.
[[nodiscard]] Shape slab(const glm::vec3& from, const glm::vec3& to);

/// Union, intersection and difference, with the crease rounded over about `fillet`.
[[nodiscard]] Shape join(float fillet, std::vector<Shape> shapes);
[[nodiscard]] Shape overlap(float fillet, Shape a, Shape b);
[[nodiscard]] Shape carve(float fillet, Shape solid, Shape tool);

[[nodiscard]] Shape grown(Shape shape, float distance);

/// The half at +X, and its mirror image.
[[nodiscard]] Shape mirrored(Shape shape);

/// `shape` rotated, then moved.
[[nodiscard]] Shape placed(Shape shape, const Transform& place);

/// The unit direction in which the distance grows, measured over `step`.
[[nodiscard]] glm::vec3 gradient(const Shape& shape, const glm::vec3& point, float step);

} // namespace sinew::samples
