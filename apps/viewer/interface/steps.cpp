#include "steps.h"

#include "commands.h"

#include "state/fit_actions.h"

#include <sinew/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

void draw_progress(Session& session, Interface& ui) {
    const Worker::Status status = session.worker.status();
    const std::string text = status.title + (status.stage.empty() ? "" : ": " + status.stage);
    ui.fonts.need(text);
    const float room = ImGui::GetContentRegionAvail().x - em(5);
    const float width = std::clamp(room, em(), em(24));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room - width, 0.0F));
    const glm::vec2 corner = to_glm(ImGui::GetCursorScreenPos());
    ImGui::ProgressBar(status.done, {width, 0}, "");
    const ImVec4 inside(corner.x, corner.y, corner.x + width, corner.y + em(3));
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, to_imgui(corner + to_glm(ImGui::GetStyle().FramePadding)),
                                        ImGui::GetColorU32(ImGuiCol_Text), text.c_str(), nullptr, 0, &inside);
    ImGui::SameLine();
    if (button("Cancel##job", false, status.cancellable, -1)) {
        cancel_jobs(session);
    }
}

} // namespace

void draw_step_bar(Session& session, Interface& ui, const Area& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        {ImGui::GetStyle().WindowPadding.x, (area.size.y - ImGui::GetFrameHeight()) / 2});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    begin_panel("steps", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar(2);
    for (std::size_t i = 0; i < step_names.size(); ++i) {
        const auto step = static_cast<Step>(i);
        const bool numbered = step != Step::inspect && step != Step::dress;
        const std::string text = numbered ? fmt::format("{} {}", i, step_names[i]) : step_names[i];
        if (button(text.c_str(), session.step == step, !session.document.path().empty())) {
            go_to(session, step);
            session.settings.sidebar = true;
        }
        ImGui::SameLine(0, em(step == Step::inspect || step == Step::finish ? 1.2F : 0.25F));
    }
    if (session.worker.busy()) {
        draw_progress(session, ui);
    }
    if (session.worker.busy() || session.stage.measuring()) {
        name_place("(busy)", area.origin);
    }
    ImGui::End();
}

void draw_step_panel(Session& session, Interface& ui) {
    constexpr std::array panels{draw_orient_panel,  draw_fit_panel,    draw_weights_panel,
                                draw_motions_panel, draw_export_panel, draw_dress_panel};
    ImGui::BeginChild(step_names.at(static_cast<std::size_t>(session.step)));
    if (session.step <= Step::weights && session.document.scene().meshes.empty()) {
        remark("This file has no mesh to rig.");
    } else {
        panels.at(static_cast<std::size_t>(session.step) - 1)(session, ui);
    }
    ImGui::EndChild();
}

void offer_rigging(Session& session) {
    const bool bare = session.document.scene().skins.empty();
    remark(bare ? "This model has no skeleton yet." : "This skeleton came with the file.");
    if (button(bare ? "Rig" : "Fit a new skeleton", bare, can_edit(session), -1)) {
        rig_model(session);
    }
    tooltip(bare ? "Fits a skeleton, and binds to it"
                 : "Replaces the skeleton and the weights. The clips move to the new one");
}

void draw_notes(const Session& session) {
    const Warnings& notes = session.document.current().notes;
    std::vector<std::string> results = session.document.current().results;
    std::erase_if(results, [&](const std::string& line) {
        return session.step != Step::weights || line.starts_with("added clip");
    });
    if (!notes.empty() || !results.empty()) {
        heading("Report");
    }
    for (const std::string& line : results) {
        remark(line);
    }
    for (const Warning& note : notes) {
        note.kind == WarningKind::unsure ? paragraph(note.text, colour::warning) : paragraph(note.text);
    }
}

void draw_test_pose(Stage& stage) {
    bool on = stage.posing.test_pose;
    check_box("Test pose", on);
    tooltip("Bends every joint, to show how the skin follows (T)");
    ImGui::SameLine(em(7.5F));
    ImGui::SetNextItemWidth(-FLT_MIN);
    on |= ImGui::SliderAngle("##bend", &stage.posing.test_angle, -90, 90, "%.0f°", ImGuiSliderFlags_AlwaysClamp);
    if (on != stage.posing.test_pose) {
        toggle_test_pose(stage);
    }
}

bool draw_picked_pieces(Session& session, const Survey& survey) {
    const std::vector<std::uint32_t> picked = picked_pieces(session, survey);
    if (picked.empty()) {
        remark("Click a piece in the picture. Shift and a click adds another.");
        return false;
    }
    const SurveyedPiece& first = survey.pieces[picked[0]];
    paragraph(picked.size() == 1 ? "A piece of " + first.name : fmt::format("{} pieces", picked.size()));
    const auto all = static_cast<std::size_t>(std::ranges::count(survey.pieces, first.node, &SurveyedPiece::node));
    if (all > picked.size() && all < survey.pieces.size() && button("Pick its whole object", false, true, -1)) {
        for (const SurveyedPiece& piece : survey.pieces) {
            session.tools.pieces.insert(session.tools.pieces.end(), piece.node == first.node ? 1 : 0, piece.vertex);
        }
    }
    return true;
}

} // namespace sinew::viewer
