#include "render/framing.h"

#include "render/deformer.h"
#include "render/stage.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sinew::drawing {
namespace {

/// The share of the picture's width or height that a model fills. In perspective it leaves room for the shadow.
float filled_share(const Camera& camera) {
    return camera.orthographic ? 0.9F : 0.84F;
}

/// Aims at the centre of `bounds`, from as near as shows all of `points`.
Camera fit_about_centre(Camera camera, const Bounds& bounds, std::span<const glm::vec3> points, float aspect) {
    const glm::mat3 axes = orbit_axes(camera.yaw, camera.pitch);
    const glm::vec2 slope = view_slope(camera, aspect) * filled_share(camera);
    camera.target = bounds.centre();
    camera.distance = 0;
    for (const glm::vec3& point : points) {
        const glm::vec3 seen = (point - camera.target) * axes;
        const float needed = std::max(std::abs(seen.x) / slope.x, std::abs(seen.y) / slope.y);
        camera.distance = std::max(camera.distance, camera.orthographic ? needed : needed + seen.z);
    }
    camera.distance = std::max(camera.distance, 1.5F * radius_of(bounds));
    return camera;
}

} // namespace

Framing::Framing(const Camera& camera, float aspect)
    : camera_(camera), aspect_(aspect), axes_(orbit_axes(camera.yaw, camera.pitch)),
      slope_(view_slope(camera, aspect) * (camera.orthographic ? 0.0F : filled_share(camera))),
      high_(-std::numeric_limits<double>::infinity()), low_(std::numeric_limits<double>::infinity()) {}

float Framing::add(std::span<const glm::vec3> points, const Affine& to_scene) {
    float lowest = std::numeric_limits<float>::infinity();
    for (const glm::vec3& stored : points) {
        const glm::vec3 point = transform_point(to_scene, stored);
        const glm::dvec3 seen = glm::dvec3(point) * axes_;
        bounds_.add(point);
        high_ = glm::max(high_, glm::dvec2(seen) + slope_ * seen.z);
        low_ = glm::min(low_, glm::dvec2(seen) - slope_ * seen.z);
        lowest = std::min(lowest, point.y);
    }
    return lowest;
}

Camera Framing::camera() const {
    if (bounds_.empty()) {
        return camera_;
    }
    // Opposite sides of the view meet in a line, on or behind which the camera must be.
    const glm::dvec2 depths = 0.5 * (high_ - low_) / glm::dvec2(view_slope(camera_, aspect_) * filled_share(camera_));
    const double centre = glm::dot(glm::dvec3(bounds_.centre()), axes_[2]);
    const double distance = std::max(depths.x, depths.y) - (camera_.orthographic ? 0.0 : centre);
    const double least = (camera_.orthographic ? 1e-3 : 1.5) * radius_of(bounds_);
    Camera result = camera_;
    result.target = axes_ * glm::dvec3(0.5 * (high_ + low_), centre);
    result.distance = static_cast<float>(std::max(distance, least));
    return result;
}

Camera Framing::circling_camera(float reach) const {
    constexpr int steps = 48;
    std::vector<glm::vec3> rims;
    for (int step = 0; step < steps; ++step) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / steps;
        for (const float side : {-0.5F, 0.5F}) {
            rims.push_back(bounds_.centre() +
                           glm::vec3(reach * std::cos(angle), side * bounds_.size().y, reach * std::sin(angle)));
        }
    }
    return fit_about_centre(camera_, bounds_, rims, aspect_);
}

} // namespace sinew::drawing

namespace sinew {

Camera camera_for(View view) {
    constexpr float quarter = 0.5F * std::numbers::pi_v<float>;
    switch (view) {
    case View::front: return {.yaw = 0, .pitch = 0, .orthographic = true};
    case View::back: return {.yaw = 2 * quarter, .pitch = 0, .orthographic = true};
    case View::left: return {.yaw = quarter, .pitch = 0, .orthographic = true};
    case View::right: return {.yaw = -quarter, .pitch = 0, .orthographic = true};
    case View::top: return {.yaw = 0, .pitch = quarter, .orthographic = true};
    case View::three_quarter: break;
    }
    return {};
}

Camera fit(Camera camera, const Bounds& bounds, float aspect) {
    return drawing::fit_about_centre(camera, bounds, drawing::corners_of(bounds), aspect);
}

glm::mat4 camera_to_scene(const Camera& camera) {
    const glm::mat3 axes = drawing::orbit_axes(camera.yaw, camera.pitch);
    glm::mat4 matrix(axes);
    matrix[3] = {camera.target + axes[2] * camera.distance, 1.0F};
    return matrix;
}

glm::mat4 view_projection(const Shot& shot, float aspect) {
    const drawing::StagedShot staged = drawing::staged(shot, aspect);
    glm::mat4 to_stage(1.0F / staged.radius);
    to_stage[3] = {-staged.origin / staged.radius, 1.0F};
    return staged.to_clip * to_stage;
}

Bounds bounds(const Scene& scene, const Clip& clip) {
    constexpr float samples_per_second = 30.0F;
    constexpr float most_samples = 240.0F; // Bounds the time that a long clip takes.
    const float length = duration(clip);
    const int steps = static_cast<int>(std::clamp(std::ceil(length * samples_per_second), 1.0F, most_samples));
    drawing::Deformer deformer(scene);
    Pose pose = default_pose(scene);
    Bounds whole;
    for (int step = 0; step <= steps; ++step) {
        sample(scene, clip, length * (static_cast<float>(step) / static_cast<float>(steps)), pose);
        deformer.set_pose(pose);
        if (const Bounds box = deformer.bounds(); !box.empty()) {
            whole.add(box.min);
            whole.add(box.max);
        }
    }
    return whole;
}

} // namespace sinew
