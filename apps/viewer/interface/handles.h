// The joints in the picture: picking one and turning it by its rings, and the tools of the steps.
#pragma once

#include "interface.h"

namespace sinew::viewer {

/// Where the scene's points appear in the window.
class Projection {
public:
    Projection(const Stage& stage, const Area& picture);

    /// In pixels, or nothing behind the camera.
    [[nodiscard]] std::optional<glm::vec2> operator()(const glm::vec3& point) const;

    /// A step in pixels, as one in the picture's places from -1 to 1.
    [[nodiscard]] glm::vec2 step(const glm::vec2& pixels) const { return glm::vec2(2, -2) * pixels / picture_.size; }

    [[nodiscard]] Ray ray(const glm::vec2& pixel) const {
        return orbit_->ray(step(pixel - picture_.origin - picture_.size / 2.0F));
    }
    [[nodiscard]] Ray pointer_ray() const { return ray(to_glm(ImGui::GetIO().MousePos)); }

private:
    const Orbit* orbit_;
    glm::mat4 matrix_;
    Area picture_;
};

/// The joint whose origin or bone is nearest to the pointer, and at most `reach` pixels from it.
[[nodiscard]] Index joint_at_pointer(const Stage& stage, const Projection& project, float reach);

/// Each draws its handles and, for the picture as the last item, lets the pointer grip and drag them.
void handle_rings(Stage& stage, Index joint, const Projection& project, Grip& grip);
void handle_fit(Session& session, Interface& ui, const Projection& project);
void handle_props(Session& session, Interface& ui, const Projection& project);
void handle_surface(Session& session, Interface& ui, const Projection& project);

/// For the picture as the last item: whether the left button has just come up without a drag.
[[nodiscard]] bool picture_clicked(const Grip& grip);

/// What the next click does, at the top of the picture.
void draw_hint(const Interface& ui, const std::string& text);

} // namespace sinew::viewer
