#include "handles.h"

#include <algorithm>

namespace sinew::viewer {
namespace {

float pointer_distance(const glm::vec2& from, const glm::vec2& to) {
    const glm::vec2 pointer = to_glm(ImGui::GetIO().MousePos);
    const glm::vec2 line = to - from;
    const float along = glm::dot(pointer - from, line) / std::max(glm::dot(line, line), 1e-6F);
    return glm::distance(pointer, from + std::clamp(along, 0.0F, 1.0F) * line);
}

constexpr int ring_segments = 48;
using Ring = std::array<ImVec2, ring_segments + 1>;

/// The circle that a turn about one axis of `frame` moves along, or nothing where it cannot be seen.
std::optional<Ring> ring_about(const glm::mat3& frame, int axis, const glm::vec3& centre, float radius,
                               const Projection& project) {
    const glm::vec3 u = radius * glm::normalize(frame[(axis + 1) % 3]);
    const glm::vec3 v = radius * glm::normalize(frame[(axis + 2) % 3]);
    Ring ring;
    for (int i = 0; i <= ring_segments; ++i) {
        const float angle = glm::two_pi<float>() * static_cast<float>(i) / ring_segments;
        const std::optional<glm::vec2> point = project(centre + std::cos(angle) * u + std::sin(angle) * v);
        if (!point) {
            return std::nullopt;
        }
        ring[i] = to_imgui(*point);
    }
    return ring;
}

/// A gimbal: each ring lies where the turns about the later axes have put it.
std::array<std::optional<Ring>, 3> gimbal(const Stage& stage, Index joint, const Projection& project) {
    const auto turn = stage.posing.turns.find(joint);
    const glm::vec3 angles = turn == stage.posing.turns.end() ? glm::vec3(0.0F) : turn->second;
    const glm::vec3 centre = translation(stage.model()[joint]);
    const float radius = glm::length(stage.orbit.drag_in_scene(project.step({em(3.6F), 0}), centre));
    glm::mat3 frame(to_matrix(stage.model()[joint]));
    std::array<std::optional<Ring>, 3> rings;
    for (int axis = 0; axis < 3; ++axis) {
        rings[axis] = ring_about(frame, axis, centre, radius, project);
        frame *= glm::mat3_cast(glm::angleAxis(-angles[axis], glm::mat3(1.0F)[axis]));
    }
    return rings;
}

Grip ring_at_pointer(const std::array<std::optional<Ring>, 3>& rings) {
    Grip nearest;
    float least = em(0.5F);
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<Ring>& ring = rings[axis];
        for (int i = 0; ring && i < ring_segments; ++i) {
            const glm::vec2 from = to_glm((*ring)[i]);
            const glm::vec2 to = to_glm((*ring)[i + 1]);
            if (const float distance = pointer_distance(from, to); distance < least && from != to) {
                least = distance;
                nearest = {.ring = axis, .tangent = em(3.6F) * glm::normalize(to - from)};
            }
        }
    }
    return nearest;
}

} // namespace

Projection::Projection(const Stage& stage, const Area& picture)
    : orbit_(&stage.orbit), matrix_(view_projection(stage.shot(), stage.orbit.aspect())), picture_(picture) {}

std::optional<glm::vec2> Projection::operator()(const glm::vec3& point) const {
    constexpr float furthest = 1000; // Pictures away. It also keeps out what is not a number.
    const glm::vec4 clip = matrix_ * glm::vec4(point, 1);
    const glm::vec2 place = glm::vec2(clip.x, -clip.y) / clip.w;
    if (clip.w > 0 && glm::length(place) < furthest) {
        return picture_.origin + picture_.size * (place + 1.0F) / 2.0F;
    }
    return std::nullopt;
}

Index joint_at_pointer(const Stage& stage, const Projection& project, float reach) {
    Index nearest = none;
    const auto consider = [&](Index joint, float distance) {
        if (distance < reach) {
            reach = distance;
            nearest = joint;
        }
    };
    for (const Index joint : stage.tree().joints) {
        const Index parent = stage.tree().parents[joint];
        const std::optional<glm::vec2> origin = project(translation(stage.model()[joint]));
        const std::optional<glm::vec2> start =
            parent == none ? std::nullopt : project(translation(stage.model()[parent]));
        if (origin) {
            consider(joint,
                     pointer_distance(*origin, *origin) - em(0.3F)); // A joint wins over the bones that meet in it.
        }
        if (origin && start) {
            consider(parent, pointer_distance(*start, *origin));
        }
    }
    return nearest;
}

void handle_rings(Stage& stage, Index joint, const Projection& project, Grip& grip) {
    const std::array<std::optional<Ring>, 3> rings = gimbal(stage, joint, project);
    const Grip near_pointer = ImGui::IsItemHovered() ? ring_at_pointer(rings) : Grip();
    if (ImGui::IsItemClicked()) {
        grip = near_pointer;
    }
    const glm::vec2 drag = to_glm(ImGui::GetIO().MouseDelta);
    if (grip.ring >= 0 && drag != glm::vec2(0.0F)) {
        float& angle = stage.posing.turns.try_emplace(joint, 0.0F).first->second[grip.ring];
        angle += glm::dot(drag, grip.tangent) / glm::dot(grip.tangent, grip.tangent);
        angle = std::remainder(angle, glm::two_pi<float>());
    }
    const int lit = ImGui::IsItemActive() ? grip.ring : near_pointer.ring;
    for (int axis = 0; axis < 3; ++axis) {
        if (const std::optional<Ring>& ring = rings[axis]) {
            ImGui::GetWindowDrawList()->AddPolyline(ring->data(), ring_segments,
                                                    axis == lit ? colour::highlight : colour::axes[axis],
                                                    ImDrawFlags_Closed, em(0.16F));
        }
    }
}

bool picture_clicked(const Grip& grip) {
    return !grip.dragged && ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
}

void draw_hint(const Interface& ui, const std::string& text) {
    const float width = ImGui::CalcTextSize(text.c_str()).x;
    draw_tag(ui.picture.origin + glm::vec2((ui.picture.size.x - width) / 2, em(2.8F)), text, colour::highlight, em());
}

} // namespace sinew::viewer
