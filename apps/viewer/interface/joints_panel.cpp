// The joint tree, and the picked joint's turn.
#include "interface.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

void draw_joint_rows(Stage& stage, Interface& ui) {
    const Scene& scene = *stage.scene();
    const ImGuiTextFilter filter(ui.joint_filter.c_str());
    Index& picked = stage.look.overlays.joint;
    const bool reveal = std::exchange(ui.reveal_picked, false);
    for (const Index joint : stage.tree().joints) {
        const std::string name = name_or(scene.nodes[joint].name, "Joint", joint);
        if (!filter.PassFilter(name.c_str())) {
            continue;
        }
        const float indent =
            filter.IsActive() ? 0 : em(0.6F) * static_cast<float>(std::min(stage.tree().depths[joint], 16));
        if (list_row(joint, name, joint == picked, indent)) {
            picked = joint == picked ? none : joint;
        }
        if (reveal && joint == picked) {
            ImGui::SetScrollHereY();
        }
    }
}

void draw_turn(Stage& stage, Index joint) {
    heading(name_or(stage.scene()->nodes[joint].name, "Joint", joint).c_str());
    const auto turn = stage.posing.turns.find(joint);
    glm::vec3 angles = turn == stage.posing.turns.end() ? glm::vec3(0.0F) : turn->second;
    for (int axis = 0; axis < 3; ++axis) {
        const std::string letter(1, static_cast<char>('X' + axis));
        label("Turn about " + letter);
        ImGui::PushStyleColor(ImGuiCol_SliderGrab, colour::axes[axis]);
        if (ImGui::SliderAngle(("##" + letter).c_str(), &angles[axis], -180, 180, "%.0f°",
                               ImGuiSliderFlags_AlwaysClamp)) {
            stage.posing.turns[joint] = angles;
        }
        ImGui::PopStyleColor();
    }
}

} // namespace

void draw_joints_panel(Session& session, Interface& ui) {
    Stage& stage = session.stage;
    if (stage.tree().joints.empty()) {
        remark("This model has no skeleton. Rig fits one.");
        return;
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##filter", "Find a joint", &ui.joint_filter);
    ui.fonts.need(ui.joint_filter);
    begin_list("tree", std::max(ImGui::GetContentRegionAvail().y - em(11.4F), em(6)));
    draw_joint_rows(stage, ui);
    end_list();

    if (const Index picked = stage.look.overlays.joint; picked != none) {
        draw_turn(stage, picked);
        ImGui::Checkbox("Show its weights", &stage.look.overlays.weights);
        ImGui::SameLine();
    } else {
        remark("Pick a joint here or in the picture, to see its weights and to turn it.");
    }
    if (!stage.posing.turns.empty() && button("Reset all turns")) {
        stage.posing.turns.clear();
    }
}

} // namespace sinew::viewer
