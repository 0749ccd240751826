// From a bare mesh to a moving character: skeleton, weights, motion.
#include "commands.h"

#include "state/edit_actions.h"

#include <sinew/retarget.h>

namespace sinew::viewer {
namespace {

float half_row() {
    return (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
}

void draw_joint_editing(Session& session, JointEditor& editor) {
    remark("Drag the joints in the picture, from the front (1) and from the side (3). With Shift, the joints below "
           "come along.");
    ImGui::Checkbox("Mirror left and right", &editor.mirrored);
    const bool changed = editor.changed();
    if (button("Bind again##dragged", changed, changed, half_row())) {
        bind_again(session);
    }
    ImGui::SameLine();
    if (button(changed ? "Discard" : "Done", !changed, true, -1)) {
        session.joint_editor.reset();
    }
}

void draw_fitting(Session& session) {
    label("Template");
    if (ImGui::BeginCombo("##template", session.rig_template.empty() ? "best fit" : session.rig_template.c_str())) {
        std::vector<std::string> names = rig_templates();
        names.insert(names.begin(), "");
        for (const std::string& name : names) {
            if (ImGui::Selectable(name.empty() ? "best fit" : name.c_str(), name == session.rig_template)) {
                session.rig_template = name;
            }
        }
        ImGui::EndCombo();
    }
    const bool bare = session.document.scene().skins.empty();
    if (button("Rig", bare, true, half_row())) {
        rig_model(session);
    }
    tooltip(bare ? "Fits a skeleton, and binds to it"
                 : "Fits a new skeleton in place of the model's own, and binds to it");
    ImGui::SameLine();
    if (button("Adjust joints", false, session.document.current().fitting != nullptr, -1)) {
        adjust_joints(session);
    }
    tooltip("Drag the joints that Rig has fitted");
}

void draw_binding(Session& session, Interface& ui) {
    BindOptions& options = session.bind_options;
    int method = static_cast<int>(options.method);
    label("Method");
    ImGui::Combo("##method", &method, "heat\0distance\0");
    options.method = static_cast<BindMethod>(method);
    label("Influences");
    ImGui::SliderInt("##influences", &options.influences, 1, 4, "%d", ImGuiSliderFlags_AlwaysClamp);
    if (button("Bind again", false, !session.document.scene().skins.empty(), half_row())) {
        bind_again(session);
    }
    tooltip("Makes new weights for the joints that the model has");
    ImGui::SameLine();
    if (button("To a skeleton…", false, true, -1)) {
        ask_for_skeleton(session, ui);
    }
    tooltip("Binds to the skeleton in another file");
}

void draw_test_pose(Stage& stage) {
    ImGui::BeginDisabled(stage.tree().joints.empty());
    bool on = stage.posing.test_pose;
    ImGui::Checkbox("Test pose", &on);
    tooltip("Bends every joint, to show how the skin follows (T)");
    ImGui::SameLine(em(7.5F));
    ImGui::SetNextItemWidth(-FLT_MIN);
    on |= ImGui::SliderAngle("##bend", &stage.posing.test_angle, -90, 90, "%.0f°", ImGuiSliderFlags_AlwaysClamp);
    if (on != stage.posing.test_pose) {
        toggle_test_pose(stage);
    }
    ImGui::EndDisabled();
}

void draw_motions(Session& session, Interface& ui) {
    const std::span<const std::string_view> names = builtin_motion_names();
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(names.size()) - gap;
    for (const std::string_view name : names) {
        if (button(std::string(name).c_str(), false, true, width)) {
            add_named_motion(session, std::string(name));
        }
        ImGui::SameLine();
    }
    ImGui::NewLine();
    if (button("From a file…", false, true, half_row())) {
        ask_for_motion(session, ui);
    }
    ImGui::SameLine();
    ImGui::Checkbox("In place", &session.in_place);
    tooltip("Takes the travel over the floor out of the motions that are added");
    remark("Or drop a motion on the window. A bare mesh is rigged first.");
}

} // namespace

void draw_rig_panel(Session& session, Interface& ui) {
    if (session.document.scene().meshes.empty()) {
        remark("This file has no mesh to rig.");
        return;
    }
    ImGui::BeginDisabled(!can_edit(session));
    heading("Skeleton");
    if (session.joint_editor) {
        draw_joint_editing(session, *session.joint_editor);
    } else {
        draw_fitting(session);
    }
    heading("Weights");
    if (!session.joint_editor) {
        draw_binding(session, ui);
    }
    draw_test_pose(session.stage);
    heading("Motion");
    draw_motions(session, ui);
    ImGui::EndDisabled();
    if (const std::vector<std::string>& notes = session.document.current().notes; !notes.empty()) {
        heading("Report");
        for (const std::string& note : notes) {
            paragraph(note);
        }
    }
}

} // namespace sinew::viewer
