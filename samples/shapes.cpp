#include "shapes.h"

#include <algorithm>

namespace sinew::samples {
namespace {

float smooth_minimum(float a, float b, float fillet) {
    const float nearness = std::max(fillet - std::abs(a - b), 0.0F);
    return std::min(a, b) - (nearness > 0 ? nearness * nearness / (4 * fillet) : 0.0F);
}

} // namespace

Shape ellipsoid(const glm::vec3& centre, const glm::vec3& radii) {
    return [=](const glm::vec3& p) {
        const float scaled = glm::length((p - centre) / radii);
        const float slope = glm::length((p - centre) / (radii * radii));
        return slope > 0 ? scaled * (scaled - 1) / slope : -std::min({radii.x, radii.y, radii.z});
    };
}

Shape rounded_box(const glm::vec3& centre, const glm::vec3& half_size, float rounding) {
    return [=](const glm::vec3& p) {
        const glm::vec3 q = glm::abs(p - centre) - half_size + rounding;
        return glm::length(glm::max(q, 0.0F)) + std::min(std::max({q.x, q.y, q.z}), 0.0F) - rounding;
    };
}

Shape tube(std::vector<Knot> knots) {
    // Far from the tube, the distance to its box stands in, which is much quicker for a head of hair.
    constexpr float exact_within = 0.06F;
    Bounds box;
    for (const Knot& knot : knots) {
        box.add(knot.centre - knot.radius);
        box.add(knot.centre + knot.radius);
    }
    return [box, knots = std::move(knots)](const glm::vec3& p) {
        const float to_box = glm::distance(p, glm::clamp(p, box.min, box.max));
        if (to_box > exact_within) {
            return to_box;
        }
        float least = std::numeric_limits<float>::max();
        for (std::size_t i = 1; i < knots.size(); ++i) {
            const Knot& from = knots[i - 1];
            const Knot& to = knots[i];
            const glm::vec3 axis = to.centre - from.centre;
            const float length = glm::length(axis);
            const float along = glm::dot(p - from.centre, axis) / length;
            // The nearest ball lies towards the thicker end, by the slope of the cone.
            const float aside = glm::length(p - from.centre - axis * (along / length));
            const float t = std::clamp((along + aside * (to.radius - from.radius) / length) / length, 0.0F, 1.0F);
            least = std::min(least, glm::distance(p, from.centre + t * axis) - glm::mix(from.radius, to.radius, t));
        }
        return least;
    };
}

Shape behind(const glm::vec3& point, const glm::vec3& normal) {
    return [point, unit = glm::normalize(normal)](const glm::vec3& p) { return glm::dot(p - point, unit); };
}

Shape slab(const glm::vec3& from, const glm::vec3& to) {
    return overlap(0, behind(from, from - to), behind(to, to - from));
}

Shape join(float fillet, std::vector<Shape> shapes) {
    return [fillet, shapes = std::move(shapes)](const glm::vec3& p) {
        float distance = std::numeric_limits<float>::max();
        for (const Shape& shape : shapes) {
            distance = smooth_minimum(distance, shape(p), fillet);
        }
        return distance;
    };
}

Shape overlap(float fillet, Shape a, Shape b) {
    return [fillet, a = std::move(a), b = std::move(b)](const glm::vec3& p) {
        return -smooth_minimum(-a(p), -b(p), fillet);
    };
}

Shape carve(float fillet, Shape solid, Shape tool) {
    return overlap(fillet, std::move(solid), [tool = std::move(tool)](const glm::vec3& p) { return -tool(p); });
}

Shape grown(Shape shape, float distance) {
    return [shape = std::move(shape), distance](const glm::vec3& p) { return shape(p) - distance; };
}

Shape mirrored(Shape shape) {
    return [shape = std::move(shape)](const glm::vec3& p) { return shape({std::abs(p.x), p.y, p.z}); };
}

Shape placed(Shape shape, const Transform& place) {
    return [shape = std::move(shape), origin = place.translation,
            back = glm::mat3_cast(glm::conjugate(place.rotation))](const glm::vec3& p) {
        return shape(back * (p - origin));
    };
}

glm::vec3 gradient(const Shape& shape, const glm::vec3& point, float step) {
    glm::vec3 sum(0.0F);
    for (int axis = 0; axis < 3; ++axis) {
        glm::vec3 offset(0.0F);
        offset[axis] = step;
        sum[axis] = shape(point + offset) - shape(point - offset);
    }
    return glm::length(sum) > 0 ? glm::normalize(sum) : glm::vec3(0, 1, 0);
}

} // namespace sinew::samples
