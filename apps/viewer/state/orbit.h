// Moving the camera. Places in the picture run from -1 to 1, right and up.
#pragma once

#include "picking.h"

#include <sinew/render.h>

namespace sinew::viewer {

class Orbit {
public:
    /// The picture's width over its height.
    void set_aspect(float aspect);
    [[nodiscard]] float aspect() const { return aspect_; }

    /// Holds `subject` in view, also through resizing, until the user moves the camera.
    void frame(const Bounds& subject);
    void look_from(View view);

    void turn(const glm::vec2& radians);
    void pan(const glm::vec2& drag);

    /// Comes `factor` times nearer, keeping still what is at `place`.
    void zoom(float factor, const glm::vec2& place);

    /// Travels along with a subject that has moved `offset` over the floor, but ignores its sway.
    void follow(const glm::vec3& offset);

    [[nodiscard]] Camera camera() const;

    /// The step in the scene that moves `point` by `drag` in the picture.
    [[nodiscard]] glm::vec3 drag_in_scene(const glm::vec2& drag, const glm::vec3& point) const;

    /// From the camera through a place in the picture.
    [[nodiscard]] Ray ray(const glm::vec2& place) const;

private:
    void refit();

    Camera camera_;
    Bounds subject_;
    glm::vec3 travel_{0.0F};
    float aspect_ = 1;
    bool framed_ = true;
};

} // namespace sinew::viewer
