#include "curve.h"

#include "scene/geometry.h"

#include <algorithm>

namespace sinew::fitting {

glm::vec3 point_at(const Curve& curve, float position) {
    const float clamped = std::clamp(position, 0.0F, last_position(curve));
    const auto before = static_cast<std::size_t>(clamped);
    return glm::mix(curve[before], curve[std::min(before + 1, curve.size() - 1)], clamped - std::floor(clamped));
}

glm::vec3 chord(const Curve& curve, float from, float to) {
    return unit_or(point_at(curve, to) - point_at(curve, from), {0, 1, 0});
}

void smooth(Curve& curve, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        glm::vec3 before = curve.front();
        for (std::size_t i = 1; i + 1 < curve.size(); ++i) {
            const glm::vec3 here = curve[i];
            curve[i] = (before + here + curve[i + 1]) / 3.0F;
            before = here;
        }
    }
}

Curve evenly_spaced(const Curve& curve) {
    Curve even{curve.front()};
    float next = 1;
    for (std::size_t i = 1; i < curve.size(); ++i) {
        const float step = glm::distance(curve[i - 1], curve[i]);
        while (next <= step) {
            even.push_back(glm::mix(curve[i - 1], curve[i], next / step));
            next += 1;
        }
        next -= step;
    }
    if (next < 0.5F) {
        even.push_back(curve.back());
    }
    return even;
}

float distance_to(const Curve& curve, const glm::vec3& point) {
    float least = glm::distance(curve.front(), point);
    for (const glm::vec3& on_curve : curve) {
        least = std::min(least, glm::distance(on_curve, point));
    }
    return least;
}

float angle_between(const glm::vec3& a, const glm::vec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

glm::quat swing(const glm::vec3& from, const glm::vec3& to) {
    const glm::vec3 start = unit_or(from, unit_or(to, {0, 1, 0}));
    const glm::vec3 end = unit_or(to, start);
    return glm::angleAxis(glm::radians(angle_between(start, end)),
                          unit_or(glm::cross(start, end), perpendicular(start)));
}

} // namespace sinew::fitting
