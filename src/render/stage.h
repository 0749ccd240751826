// Stage space, in which a model of any size and position is of unit radius and stands on the origin.
#pragma once

#include "render/constants.h"

#include <sinew/render.h>

namespace sinew::drawing {

/// A shot's camera and bounds in stage space.
struct StagedShot {
    glm::vec3 origin{0.0F}; ///< In the scene.
    float radius = 1.0F;    ///< In the scene's units.
    glm::vec3 size{0.0F};   ///< Of the model's box.
    Bounds changes{};       ///< As in `Shot`.
    Camera camera{};
    glm::vec3 eye{0.0F};
    glm::mat3 axes{1.0F};    ///< The camera's right, up and back.
    glm::vec2 slope{1.0F};   ///< Half the view's width and height, at unit distance.
    glm::mat4 to_clip{1.0F}; ///< Depth runs from 0 to 1.
};

[[nodiscard]] StagedShot staged(const Shot& shot, float aspect);

/// The constants that place the stage on a picture of that many pixels.
[[nodiscard]] PassConstants view_constants(const StagedShot& shot, glm::ivec2 pixels);

/// Right, up and back of a camera at these angles.
[[nodiscard]] glm::mat3 orbit_axes(float yaw, float pitch);

/// Half the view's width and height, at unit distance.
[[nodiscard]] glm::vec2 view_slope(const Camera& camera, float aspect);

/// Half the diagonal; or, for a box with no extent, a length that shows at its distance from the origin.
[[nodiscard]] float radius_of(const Bounds& bounds);

[[nodiscard]] std::array<glm::vec3, 8> corners_of(const Bounds& bounds);

} // namespace sinew::drawing
