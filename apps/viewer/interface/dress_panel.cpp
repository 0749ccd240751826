// The props and garments, and dragging a prop in its socket.
#include "commands.h"
#include "handles.h"
#include "option_row.h"
#include "steps.h"

#include "state/dress_actions.h"
#include "state/file_actions.h"

#include <sinew/files.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

void draw_worn_rows(Session& session, Interface& ui, OptionUse use, const std::vector<RecipeItem>& items) {
    ImGui::PushID(static_cast<int>(use));
    for (Index i = 0; i < std::ssize(items); ++i) {
        ui.fonts.need(items[i].source);
        if (list_row(i, file_name(to_path(items[i].source)), session.tools.worn == Worn{use, i})) {
            session.tools.worn = {use, i};
        }
        tooltip(items[i].source);
    }
    ImGui::PopID();
}

void draw_socket_choice(Session& session, const Worn& worn, const Option& option) {
    const Revision& current = session.document.current();
    const std::vector<std::string>* names = session.stage.sockets();
    const auto row = choice("Socket", current.props.at(worn.index).socket,
                            names != nullptr ? std::span(*names) : std::span<const std::string>());
    if (row && names != nullptr) {
        adjust_worn(session, worn, option, {(*names)[*row]});
    }
}

void draw_worn_options(Session& session, Interface& ui, const Worn& worn, const RecipeItem& item) {
    heading(file_name(to_path(item.source)).c_str());
    for (const Option& option : all_options()) {
        if ((option.uses & worn.use) == 0) {
            continue;
        }
        if (option.name == "socket") {
            draw_socket_choice(session, worn, option);
        } else if (const auto values = option_row(ui, option, item.options)) {
            adjust_worn(session, worn, option, *values);
        }
    }
    if (button("Take it off", false, can_edit(session), -1)) {
        take_off(session, worn);
    }
    if (worn.use == on_prop) {
        remark("Drag the prop to move it in its socket, or a ring to turn it.");
    }
}

/// The prop whose surface the pointer is on, or `none`.
Index prop_at_pointer(Session& session, const Projection& project) {
    Stage& stage = session.stage;
    const Survey& survey = stage.await_survey();
    const std::vector<Hit> hits =
        hits_along(survey, posed_points(*stage.scene(), survey, stage.model()), project.pointer_ray());
    const std::vector<PropReport>& props = session.document.current().props;
    for (Index node = hits.empty() ? none : survey.pieces[survey.piece_of[hits[0].point]].node; node != none;
         node = stage.scene()->nodes[node].parent) {
        if (const auto prop = std::ranges::find(props, node, &PropReport::node); prop != props.end()) {
            return static_cast<Index>(prop - props.begin());
        }
    }
    return none;
}

void drag_prop(Stage& stage, Grip& grip, const Projection& project, Index node) {
    const glm::vec2 pointer = to_glm(ImGui::GetIO().MousePos);
    const glm::vec3 step = stage.orbit.drag_in_scene(project.step(pointer - std::exchange(grip.last, pointer)),
                                                     translation(stage.model()[node]));
    const glm::mat3 socket(to_matrix(stage.model()[stage.scene()->nodes[node].parent]));
    stage.posing.shifts.try_emplace(node, 0.0F).first->second += glm::inverse(socket) * step;
}

} // namespace

void draw_dress_panel(Session& session, Interface& ui) {
    const Recipe& recipe = session.document.current().recipe;
    heading("Props");
    draw_worn_rows(session, ui, on_prop, recipe.props);
    if (button("Add a prop…", false, can_edit(session), -1)) {
        ask_to_read(session, ui, "Add a prop", add_prop);
    }
    tooltip("A rigid model with its origin where it is held, and its +Y along the grip");
    heading("Garments");
    draw_worn_rows(session, ui, on_garment, recipe.garments);
    if (button("Try on a garment…", false, can_edit(session), -1)) {
        ask_to_read(session, ui, "Try on a garment", add_garment);
    }
    tooltip("A mesh that was modelled on this body");
    if (const RecipeItem* item = find_worn(recipe, session.tools.worn)) {
        draw_worn_options(session, ui, session.tools.worn, *item);
    }
    draw_notes(session);
}

void handle_props(Session& session, Interface& ui, const Projection& project) {
    Stage& stage = session.stage;
    Grip& grip = ui.grip;
    Worn& worn = session.tools.worn;
    const std::vector<PropReport>& props = session.document.current().props;
    if (props.empty() || session.worker.busy()) {
        return;
    }
    if (grip.prop == none) { // A move that failed goes back.
        stage.posing = {};
    }
    bool at_origin = false;
    if (worn.use == on_prop && worn.index != none && worn.index < std::ssize(props)) {
        handle_rings(stage, props[worn.index].node, project, grip);
        if (const std::optional<glm::vec2> origin = project(translation(stage.model()[props[worn.index].node]))) {
            ImGui::GetWindowDrawList()->AddCircleFilled(to_imgui(*origin), em(0.45F), colour::outline);
            ImGui::GetWindowDrawList()->AddCircleFilled(to_imgui(*origin), em(0.35F), colour::highlight);
            name_place("the prop", *origin);
            at_origin = glm::distance(*origin, to_glm(ImGui::GetIO().MousePos)) < em(0.8F);
        }
    }
    if (ImGui::IsItemClicked()) {
        grip.ring = at_origin ? -1 : grip.ring;
        grip.prop = at_origin || grip.ring >= 0 ? worn.index : prop_at_pointer(session, project);
        grip.last = to_glm(ImGui::GetIO().MousePos);
    }
    if (grip.prop == none) {
        return;
    }
    worn = {on_prop, grip.prop};
    stage.playback.playing = false;
    if (grip.dragged && grip.ring < 0 && ImGui::IsMousePosValid()) {
        drag_prop(stage, grip, project, props[grip.prop].node);
    }
    if (grip.dragged && ImGui::IsItemDeactivated()) {
        keep_dragged_prop(session, grip.prop);
    }
}

} // namespace sinew::viewer
