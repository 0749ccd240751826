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

void draw_markers(const JointEditor& editor, const std::vector<std::optional<glm::vec2>>& places, Index lit) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    std::vector<float> radii(places.size(), em(0.36F));
    for (std::size_t i = 0; i < places.size(); ++i) {
        const std::optional<glm::vec2>& from = places[i];
        const std::optional<glm::vec2> to = editor.parent(i) == none ? std::nullopt : places[editor.parent(i)];
        if (from && to) {
            canvas.AddLine(to_imgui(*from), to_imgui(*to), colour::outline, em(0.25F));
            canvas.AddLine(to_imgui(*from), to_imgui(*to), IM_COL32_WHITE, em(0.11F));
            radii[i] = std::clamp(0.3F * glm::distance(*from, *to), em(0.15F), radii[i]); // Keeps fingers apart.
        }
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (const std::optional<glm::vec2>& place = places[i]) {
            const bool is_lit = static_cast<Index>(i) == lit;
            canvas.AddCircleFilled(to_imgui(*place), radii[i] + em(0.1F), colour::outline);
            canvas.AddCircleFilled(to_imgui(*place), radii[i], is_lit ? IM_COL32_WHITE : colour::highlight);
        }
    }
}

} // namespace

Projection::Projection(const Stage& stage, const Area& picture)
    : matrix_(view_projection(stage.shot(), stage.orbit.aspect())), picture_(picture) {}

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

void handle_rings(Stage& stage, const Projection& project, Grip& grip) {
    const Index joint = stage.look.overlays.joint;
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

void handle_markers(JointEditor& editor, const Orbit& orbit, const Projection& project, Grip& grip) {
    std::vector<std::optional<glm::vec2>> places;
    Index nearest = none;
    float least = ImGui::IsItemHovered() ? em(0.8F) : 0;
    for (const Marker& marker : editor.markers()) {
        const std::optional<glm::vec2> place = project(marker.position);
        if (place && pointer_distance(*place, *place) < least) {
            least = pointer_distance(*place, *place);
            nearest = static_cast<Index>(places.size());
        }
        places.push_back(place);
    }
    if (ImGui::IsItemClicked()) {
        grip = {.marker = nearest};
    }
    const glm::vec2 drag = to_glm(ImGui::GetIO().MouseDelta);
    if (grip.marker != none && drag != glm::vec2(0.0F)) {
        if (!grip.dragged) {
            editor.begin_drag();
            grip.dragged = true;
        }
        const glm::vec3 offset = orbit.drag_in_scene(project.step(drag), editor.markers()[grip.marker].position);
        editor.move(grip.marker, offset, ImGui::GetIO().KeyShift);
    }
    draw_markers(editor, places, ImGui::IsItemActive() ? grip.marker : nearest);
    if (nearest != none) {
        tooltip(editor.markers()[nearest].joint);
    }
}

} // namespace sinew::viewer
