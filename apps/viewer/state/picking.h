// Finding places on and in a surveyed surface.
#pragma once

#include "survey.h"

namespace sinew::viewer {

struct Ray {
    glm::vec3 origin{0.0F};
    glm::vec3 direction{0, 0, -1}; ///< Of unit length.
};

struct Hit {
    float distance = 0;
    std::uint32_t point = 0; ///< The nearest corner.
    glm::vec3 place{0.0F};   ///< In the bind pose.
    bool from_behind = false;
};

/// Where the ray meets the survey's triangles when their corners lie at `points`, the nearest first.
[[nodiscard]] std::vector<Hit> hits_along(const Survey& survey, std::span<const glm::vec3> points, const Ray& ray);

/// A place inside the body, and the point of the surface through which it was seen.
struct Inside {
    glm::vec3 place{0.0F};
    std::uint32_t point = 0;
};

/// Halfway through what the ray meets first in the bind pose. In a thin limb, also halfway across.
[[nodiscard]] std::optional<Inside> middle_along(const Survey& survey, const Ray& ray);

/// `bones` + 1 places from `root` to `tip`, which follow the middle of the limb where the two are on one piece.
[[nodiscard]] std::vector<glm::vec3> middle_line(const Survey& survey, const Inside& root, const Inside& tip,
                                                 int bones);

/// Whether the surface lies about as near to `image` as to `place`, as it does where a body is posed alike on both
/// sides.
[[nodiscard]] bool alike_at(const Survey& survey, const glm::vec3& place, const glm::vec3& image);

} // namespace sinew::viewer
