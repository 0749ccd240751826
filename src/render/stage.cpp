#include "render/stage.h"

#include <algorithm>
#include <cmath>

namespace sinew::drawing {
namespace {

/// Radii from the stage's centre within which a model that has left its stage is still drawn.
constexpr float depth_reach = 8.0F;

glm::mat4 projection(const StagedShot& shot) {
    const Camera& camera = shot.camera;
    const float centre = glm::dot(shot.eye - glm::vec3(0, 0.5F * shot.size.y, 0), shot.axes[2]);
    const glm::vec2 zoom = 1.0F / (camera.orthographic ? shot.slope * camera.distance : shot.slope);
    glm::mat4 matrix(0.0F);
    matrix[0][0] = zoom.x;
    matrix[1][1] = zoom.y;
    if (camera.orthographic) {
        matrix[2][2] = -0.5F / depth_reach;
        matrix[3] = {camera.shift, 0.5F - 0.5F * centre / depth_reach, 1.0F};
        return matrix;
    }
    const float nearest = std::max({centre - depth_reach, 0.05F * camera.distance, 1e-5F});
    const float farthest = std::max(centre, nearest) + 4 * depth_reach;
    matrix[2] = {-camera.shift, farthest / (nearest - farthest), -1.0F};
    matrix[3][2] = nearest * farthest / (nearest - farthest);
    return matrix;
}

} // namespace

glm::mat3 orbit_axes(float yaw, float pitch) {
    const glm::vec3 right(std::cos(yaw), 0, -std::sin(yaw));
    const glm::vec3 back(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
    return {right, glm::cross(back, right), back};
}

glm::vec2 view_slope(const Camera& camera, float aspect) {
    return glm::vec2(aspect, 1.0F) * std::tan(0.5F * camera.field_of_view);
}

float radius_of(const Bounds& bounds) {
    const auto radius = static_cast<float>(0.5 * glm::length(glm::dvec3(bounds.size())));
    if (radius > 1e-30F) {
        return radius;
    }
    return std::max(1.0F, static_cast<float>(1e-3 * glm::length(glm::dvec3(bounds.centre()))));
}

std::array<glm::vec3, 8> corners_of(const Bounds& bounds) {
    std::array<glm::vec3, 8> corners{};
    for (unsigned i = 0; i < corners.size() && !bounds.empty(); ++i) {
        corners[i] = glm::mix(bounds.min, bounds.max, glm::bvec3(i & 1U, i & 2U, i & 4U));
    }
    return corners;
}

StagedShot staged(const Shot& shot, float aspect) {
    StagedShot result;
    result.origin = shot.stage.centre() - glm::vec3(0, 0.5F * shot.stage.size().y, 0);
    result.radius = radius_of(shot.stage);
    result.size = shot.stage.size() / result.radius;
    result.changes = {(shot.changes.min - result.origin) / result.radius,
                      (shot.changes.max - result.origin) / result.radius};
    result.camera = shot.camera;
    result.camera.target = (shot.camera.target - result.origin) / result.radius;
    result.camera.distance = shot.camera.distance / result.radius;
    result.axes = orbit_axes(shot.camera.yaw, shot.camera.pitch);
    result.eye = result.camera.target + result.axes[2] * result.camera.distance;
    result.slope = view_slope(shot.camera, aspect);
    glm::mat4 to_camera(glm::transpose(result.axes));
    to_camera[3] = {-(result.eye * result.axes), 1.0F};
    result.to_clip = projection(result) * to_camera;
    return result;
}

PassConstants view_constants(const StagedShot& shot, glm::ivec2 pixels) {
    constexpr float plain_height = 600.0F; // Pixels. Strokes widen with a picture that is taller.
    const Camera& camera = shot.camera;
    PassConstants constants;
    const glm::mat4 rows = glm::transpose(shot.to_clip);
    constants.clip = {rows[0], rows[1], rows[2], rows[3]};
    constants.stage = {shot.origin, 1.0F / shot.radius};
    constants.eye = camera.orthographic ? glm::vec4(shot.axes[2], 0) : glm::vec4(shot.eye, 1);
    constants.viewport = {pixels, std::max(1.0F, static_cast<float>(pixels.y) / plain_height), 0};
    const glm::vec2 reach = camera.orthographic ? shot.slope * camera.distance : shot.slope;
    const glm::vec3 right = shot.axes[0] * reach.x;
    const glm::vec3 up = shot.axes[1] * reach.y;
    const glm::vec3 middle =
        (camera.orthographic ? shot.eye : -shot.axes[2]) - right * camera.shift.x - up * camera.shift.y;
    constants.rays = {glm::vec4(middle, 0), glm::vec4(right, 0), glm::vec4(up, 0)};
    return constants;
}

} // namespace sinew::drawing
