// The pointer in the Fit step: dragging joints, placing them, and drawing chains.
#include "handles.h"

#include "state/fit_actions.h"

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

using Pixels = std::vector<std::optional<glm::vec2>>;

ImU32 ink_of(const JointEditor& joints, const Handle& handle) {
    if (handle.chain != none && joints.chains()[handle.chain].doubted && !handle.pinned) {
        return colour::error;
    }
    return handle.pinned ? colour::accent : colour::highlight;
}

void draw_skeleton(const JointEditor& joints, const Pixels& places, Index lit, Index chain) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const std::vector<Handle>& handles = joints.handles();
    std::vector<float> radii(places.size(), em(0.36F));
    for (std::size_t i = 0; i < places.size(); ++i) {
        const std::optional<glm::vec2>& from = places[i];
        const std::optional<glm::vec2> to = handles[i].parent == none ? std::nullopt : places[handles[i].parent];
        if (from && to) {
            const bool doubted = handles[i].chain != none && joints.chains()[handles[i].chain].doubted;
            const float width = em(chain != none && handles[i].chain == chain ? 0.26F : 0.11F);
            canvas.AddLine(to_imgui(*from), to_imgui(*to), colour::outline, width + em(0.14F));
            canvas.AddLine(to_imgui(*from), to_imgui(*to), doubted ? colour::error : IM_COL32_WHITE, width);
            radii[i] = std::clamp(0.3F * glm::distance(*from, *to), em(0.15F), radii[i]); // Keeps fingers apart.
        }
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (const std::optional<glm::vec2>& place = places[i]) {
            canvas.AddCircleFilled(to_imgui(*place), radii[i] + em(0.1F), colour::outline);
            canvas.AddCircleFilled(to_imgui(*place), radii[i],
                                   static_cast<Index>(i) == lit ? IM_COL32_WHITE : ink_of(joints, handles[i]));
            name_place("joint " + handles[i].name, *place);
        }
    }
}

/// The picked chain's first, and then as many as find room. Each lies on the side away from the body.
void draw_names(const JointEditor& joints, const Pixels& places, Index chain, bool all) {
    const float size = em(0.85F);
    const float middle = places[0].value_or(glm::vec2(0.0F)).x;
    std::vector<Area> taken;
    for (const bool picked : {true, false}) {
        for (std::size_t i = 0; i < places.size() && (picked || all); ++i) {
            const Handle& handle = joints.handles()[i];
            const std::optional<glm::vec2>& place = places[i];
            if (!place || picked != (chain != none && handle.chain == chain) ||
                (!picked && handle.name.ends_with("_End"))) {
                continue;
            }
            const glm::vec2 extent = to_glm(ImGui::CalcTextSize(handle.name.c_str())) * size / em();
            const Area area{
                *place + glm::vec2(place->x < middle - em(0.5F) ? -extent.x - em(0.6F) : em(0.6F), -extent.y / 2),
                extent};
            const auto overlaps = [&](const Area& other) {
                return glm::all(glm::lessThan(area.origin, other.origin + other.size)) &&
                       glm::all(glm::lessThan(other.origin, area.origin + area.size));
            };
            if (std::ranges::none_of(taken, overlaps)) {
                taken.push_back(area);
                draw_tag(area.origin, handle.name, picked ? IM_COL32_WHITE : IM_COL32(205, 212, 220, 255), size);
            }
        }
    }
}

void click_surface(Session& session, const Ray& ray) {
    Tools& tools = session.tools;
    if (!tools.placing.empty()) {
        const Index handle = session.joints.find(tools.placing[0]);
        if (handle == none || place_joint(session, handle, ray)) {
            tools.placing.erase(tools.placing.begin());
        }
    } else if (const std::optional<Inside> inside = middle_along(session.stage.await_survey(), ray);
               inside && tools.drawing) {
        if (tools.root) {
            draw_chain(session, *tools.drawing, *tools.root, *inside);
            tools.stop();
        } else {
            tools.root = inside;
        }
    }
}

void await_clicks(Session& session, Interface& ui, const Projection& project) {
    const Tools& tools = session.tools;
    if (tools.drawing) {
        draw_hint(ui, "Click where the " + std::string(to_string(*tools.drawing)) + (tools.root ? " ends" : " starts") +
                          ". Escape stops.");
    } else {
        draw_hint(ui, "Click where " + tools.placing[0] + " belongs. Escape stops.");
    }
    if (const std::optional<glm::vec2> root = tools.root ? project(tools.root->place) : std::nullopt;
        root && ImGui::IsItemHovered()) {
        ImGui::GetWindowDrawList()->AddLine(to_imgui(*root), ImGui::GetIO().MousePos, colour::accent, em(0.2F));
    }
    if (picture_clicked(ui.grip)) {
        attempt(session, [&] { click_surface(session, project.pointer_ray()); });
    }
}

void drag_joint(Session& session, Interface& ui, const Projection& project, Index nearest) {
    Grip& grip = ui.grip;
    if (ImGui::IsItemClicked()) {
        grip = {.marker = nearest, .last = to_glm(ImGui::GetIO().MousePos)};
    }
    if (picture_clicked(grip)) {
        session.tools.joint = nearest == none ? "" : session.joints.handles()[nearest].name;
        ui.reveal_picked = true;
    }
    if (grip.marker == none || !grip.dragged) {
        return;
    }
    const Handle& handle = session.joints.handles()[grip.marker];
    const glm::vec2 pointer = to_glm(ImGui::GetIO().MousePos);
    const bool branch = ImGui::GetIO().KeyShift;
    if (ImGui::IsMousePosValid()) {
        const glm::vec2 step = project.step(pointer - std::exchange(grip.last, pointer));
        session.joints.move(grip.marker, session.stage.orbit.drag_in_scene(step, handle.position), branch,
                            session.tools.mirrored && session.joints.posed_alike(grip.marker));
    }
    session.tools.joint = handle.name;
    if (ImGui::IsItemDeactivated()) {
        drop_joint(session, grip.marker, project.pointer_ray().direction, branch);
    }
}

} // namespace

void handle_fit(Session& session, Interface& ui, const Projection& project) {
    const JointEditor& joints = session.joints;
    if (joints.handles().empty()) {
        return;
    }
    if (!session.stage.in_bind_pose()) {
        draw_hint(ui, "Click Fit to see the joints again.");
        return;
    }
    static_cast<void>(session.stage.survey()); // It is ready by the first click.
    const bool clicking = session.tools.awaits_clicks();
    Pixels places;
    Index nearest = none;
    const float reach = ImGui::IsItemHovered() && !clicking ? em(0.8F) : 0;
    // Of two twins that cover each other, the nearer is meant.
    const glm::vec3 deeper =
        reach > 0 ? project.pointer_ray().direction * em() / glm::length(session.stage.default_bounds().size())
                  : glm::vec3(0);
    float least = std::numeric_limits<float>::infinity();
    for (const Handle& handle : joints.handles()) {
        const std::optional<glm::vec2> place = project(handle.position);
        const float distance = place ? glm::distance(*place, to_glm(ImGui::GetIO().MousePos)) : reach;
        if (const float rank = distance + glm::dot(handle.position, deeper); distance < reach && rank < least) {
            least = rank;
            nearest = static_cast<Index>(places.size());
        }
        places.push_back(place);
    }
    const Index picked = joints.find(session.tools.placing.empty() ? session.tools.joint : session.tools.placing[0]);
    const Index chain = picked == none ? none : joints.handles()[picked].chain;
    draw_skeleton(joints, places, nearest != none && !ImGui::IsItemActive() ? nearest : picked, chain);
    draw_names(joints, places, chain, session.tools.names);
    clicking ? await_clicks(session, ui, project) : drag_joint(session, ui, project, nearest);
    if (nearest != none) {
        tooltip(joints.handles()[nearest].name);
    }
}

} // namespace sinew::viewer
