// The pointer in the picture, and the buttons that lie over it.
#include "handles.h"

#include <algorithm>

namespace sinew::viewer {
namespace {

void move_camera(Orbit& orbit, const Projection& project, const Area& picture, const Grip& grip) {
    constexpr float radians_per_em = 0.11F;
    constexpr float zoom_per_notch = 1.15F;
    const ImGuiIO& io = ImGui::GetIO();
    const glm::vec2 drag = to_glm(io.MouseDelta);
    if (ImGui::IsItemActive() && grip.dragged && grip.ring < 0 && !grip.edits() && drag != glm::vec2(0.0F)) {
        if (io.MouseDown[ImGuiMouseButton_Left] && !io.KeyShift) {
            orbit.turn(radians_per_em / em() * glm::vec2(-drag.x, drag.y));
        } else {
            orbit.pan(project.step(drag));
        }
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        orbit.zoom(std::pow(zoom_per_notch, io.MouseWheel),
                   project.step(to_glm(io.MousePos) - picture.origin - picture.size / 2.0F));
    }
}

void pick_joint(Stage& stage, Interface& ui, const Projection& project) {
    if (!ImGui::IsItemHovered() || ui.grip.dragged || ui.grip.ring >= 0) {
        return;
    }
    // Without the skeleton to aim at, a click anywhere on a limb should find its bone.
    const bool shown = stage.look.overlays.skeleton || stage.scene()->meshes.empty();
    const Index joint = joint_at_pointer(stage, project, em(shown ? 0.9F : 2.5F));
    if (shown && joint != none) {
        tooltip(name_or(stage.scene()->nodes[joint].name, "Joint", joint));
    }
    if (picture_clicked(ui.grip)) {
        stage.look.overlays.joint = joint;
        if (joint != none) {
            ui.wanted_tab = Tab::joints;
            ui.reveal_picked = true;
        }
    }
}

/// The scene's axes, each of which is a button for the view along it.
void draw_compass(Orbit& orbit, const glm::vec2& centre) {
    struct End {
        int axis;
        float sign;
        View view;
        const char* name;
    };
    std::array ends{End{0, 1, View::left, "Left"}, End{0, -1, View::right, "Right"}, End{1, 1, View::top, "Top"},
                    End{2, 1, View::front, "Front"}, End{2, -1, View::back, "Back"}};
    const glm::mat3 to_camera = glm::transpose(glm::mat3(camera_to_scene(orbit.camera())));
    std::sort(ends.begin(), ends.end(),
              [&](const End& a, const End& b) { return a.sign * to_camera[a.axis].z > b.sign * to_camera[b.axis].z; });
    const auto place_of = [&](const End& end) {
        return centre + em(1.9F) * end.sign * glm::vec2(to_camera[end.axis].x, -to_camera[end.axis].y);
    };
    const float radius = em(0.55F);
    for (const End& end : ends) { // The nearest first, since the first of overlapping buttons takes the click.
        ImGui::SetCursorScreenPos(to_imgui(place_of(end) - radius));
        if (ImGui::InvisibleButton(end.name, {2 * radius, 2 * radius})) {
            orbit.look_from(end.view);
        }
        tooltip(end.name);
    }
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (auto end = ends.rbegin(); end != ends.rend(); ++end) {
        const glm::vec2 place = place_of(*end);
        const ImU32 ink = colour::axes[end->axis];
        if (end->sign < 0) {
            canvas.AddCircle(to_imgui(place), 0.7F * radius, ink, 0, em(0.1F));
            continue;
        }
        const std::string letter(1, static_cast<char>('X' + end->axis));
        canvas.AddLine(to_imgui(centre), to_imgui(place), ink, em(0.12F));
        canvas.AddCircleFilled(to_imgui(place), radius, ink);
        canvas.AddText(to_imgui(place + 0.5F - to_glm(ImGui::CalcTextSize(letter.c_str())) / 2.0F), IM_COL32_BLACK,
                       letter.c_str());
    }
}

void draw_overlay_buttons(Stage& stage) {
    Overlays& overlays = stage.look.overlays;
    const auto offer = [](const char* name, bool& shown, const char* help) {
        shown = shown != button(name, shown);
        tooltip(help);
        ImGui::SameLine(0, em(0.25F));
    };
    if (!stage.tree().joints.empty() || overlays.skeleton || overlays.weights) {
        offer("Skeleton", overlays.skeleton, "The bones, seen through the skin (S)");
        offer("Weights", overlays.weights, "The picked joint's weights, or a colour for each joint (H)");
    }
    offer("Wireframe", overlays.wireframe, "The triangles' edges (W)");
    offer("Normals", overlays.normals, "A line along each vertex's normal (N)");
}

} // namespace

void draw_viewport(Session& session, Interface& ui) {
    if (session.document.path().empty()) {
        return;
    }
    Stage& stage = session.stage;
    begin_panel("picture", ui.picture,
                ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    draw_overlay_buttons(stage);
    draw_compass(stage.orbit, ui.picture.origin + glm::vec2(ui.picture.size.x - em(3.2F), em(3.2F)));

    ImGui::SetCursorScreenPos(to_imgui(ui.picture.origin));
    ImGui::InvisibleButton("scene", to_imgui(ui.picture.size),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    if (!ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) {
        ui.grip = {};
    }
    const Projection project(stage, ui.picture);
    // A click that slips while it places a joint is still a click, and does not turn the view.
    const float slip = em(session.tools.awaits_clicks() ? 1.5F : 0.2F);
    for (const ImGuiMouseButton held : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
        ui.grip.dragged = ui.grip.dragged || (ImGui::IsItemActive() && ImGui::IsMouseDragging(held, slip));
    }
    name_place("picture from", ui.picture.origin);
    name_place("picture to", ui.picture.origin + ui.picture.size);
    if (session.step == Step::fit) {
        handle_fit(session, ui, project);
    } else if (session.step == Step::orient || session.step == Step::weights) {
        handle_surface(session, ui, project);
    } else if (session.step == Step::dress) {
        handle_props(session, ui, project);
    } else if (session.step == Step::inspect) {
        if (stage.look.overlays.joint != none) {
            handle_rings(stage, stage.look.overlays.joint, project, ui.grip);
        }
        pick_joint(stage, ui, project);
    }
    move_camera(stage.orbit, project, ui.picture, ui.grip);
    ImGui::End();
}

} // namespace sinew::viewer
