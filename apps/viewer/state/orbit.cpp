#include "orbit.h"

#include <algorithm>

namespace sinew::viewer {

void Orbit::refit() {
    if (framed_ && !subject_.empty()) {
        camera_ = fit(camera_, subject_, aspect_);
    }
}

void Orbit::set_aspect(float aspect) {
    if (aspect != aspect_) {
        aspect_ = aspect;
        refit();
    }
}

void Orbit::frame(const Bounds& subject) {
    subject_ = subject;
    travel_ = glm::vec3(0.0F);
    framed_ = true;
    refit();
}

void Orbit::look_from(View view) {
    camera_ = camera_for(view);
    framed_ = true;
    refit();
}

void Orbit::turn(const glm::vec2& radians) {
    framed_ = false;
    camera_.orthographic = false;
    camera_.yaw = std::remainder(camera_.yaw + radians.x, glm::two_pi<float>());
    camera_.pitch = std::clamp(camera_.pitch + radians.y, -glm::half_pi<float>(), glm::half_pi<float>());
}

void Orbit::pan(const glm::vec2& drag) {
    framed_ = false;
    camera_.target -= drag_in_scene(drag, camera().target);
}

void Orbit::zoom(float factor, const glm::vec2& place) {
    constexpr float range = 1000; // Times nearer or further than the subject is large.
    const float size = std::max(glm::length(subject_.size()), 1e-6F);
    const float distance = std::clamp(camera_.distance / factor, size / range, size * range);
    pan((place - camera_.shift) * (distance / camera_.distance - 1));
    camera_.distance = distance;
}

void Orbit::follow(const glm::vec3& offset) {
    const float sway = 0.08F * glm::length(subject_.size());
    const glm::vec3 ahead = glm::vec3(offset.x, 0, offset.z) - travel_;
    if (const float lag = glm::length(ahead); lag > sway && std::isfinite(lag)) {
        travel_ += ahead * (1 - sway / lag);
    }
}

Camera Orbit::camera() const {
    Camera camera = camera_;
    camera.target += travel_;
    return camera;
}

Ray Orbit::ray(const glm::vec2& place) const {
    const glm::mat4 axes = camera_to_scene(camera());
    const glm::vec3 back(axes[2]);
    const glm::vec3 aim = camera().target + drag_in_scene(place - camera_.shift, camera().target);
    if (camera_.orthographic) {
        return {aim + back * std::max(camera_.distance, glm::length(subject_.size())), -back};
    }
    return {glm::vec3(axes[3]), glm::normalize(aim - glm::vec3(axes[3]))};
}

glm::vec3 Orbit::drag_in_scene(const glm::vec2& drag, const glm::vec3& point) const {
    const glm::mat4 axes = camera_to_scene(camera());
    const float depth =
        camera_.orthographic ? camera_.distance : glm::dot(glm::vec3(axes[3]) - point, glm::vec3(axes[2]));
    return depth * std::tan(camera_.field_of_view / 2) * glm::vec3(drag.x * aspect_ * axes[0] + drag.y * axes[1]);
}

} // namespace sinew::viewer
