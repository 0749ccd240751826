#include "commands.h"

#include "state/file_actions.h"
#include "system/input_queue.h"

#include <sinew/files.h>

#include <GLFW/glfw3.h>

namespace sinew::viewer {
namespace {

void draw_welcome(Session& session, Interface& ui) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(2), em(2)});
    begin_card("welcome", ui.picture.origin + ui.picture.size / 2.0F, {0.5F, 0.5F});
    ImGui::PopStyleVar();
    ui.fonts.push_title();
    ImGui::TextUnformatted("Drop a model here");
    ImGui::PopFont();
    ImGui::TextDisabled("OBJ, glTF, FBX, PLY, STL, a BVH motion or a recipe");
    ImGui::Dummy({0, em(0.3F)});
    if (button("Open a file…", true)) {
        ask_to_open(session, ui);
    }
    ImGui::SameLine();
    ui.help |= button("Mouse and keys");
    const std::vector<std::filesystem::path>& unsaved = session.recovery.models();
    if (!unsaved.empty()) {
        heading("Unsaved work");
    }
    for (std::size_t i = 0; i < unsaved.size(); ++i) {
        ui.fonts.need(to_utf8(unsaved[i]));
        if (list_row(-1 - static_cast<int>(i), file_name(unsaved[i]), false)) {
            open_files(session, {unsaved[i]});
        }
        tooltip(to_utf8(unsaved[i]));
    }
    const std::vector<std::string>& recent = session.settings.recent_files;
    if (!recent.empty()) {
        heading("Recent");
    }
    for (std::size_t i = 0; i < recent.size(); ++i) {
        ui.fonts.need(recent[i]);
        if (list_row(static_cast<int>(i), file_name(to_path(recent[i])), false)) {
            open_files(session, {to_path(recent[i])});
        }
        tooltip(recent[i]);
    }
    ImGui::End();
}

void draw_notices(Notices& notices, Interface& ui) {
    const std::vector<Notice> shown = notices.shown();
    const glm::vec2 padding = to_glm(ImGui::GetStyle().WindowPadding);
    const float wrap = std::max(std::min(em(40), ui.picture.size.x - em(5)), em(4));
    glm::vec2 corner = ui.picture.origin + glm::vec2(padding.x, ui.picture.size.y - padding.y);
    for (std::size_t i = shown.size(); i-- > 0;) {
        constexpr std::array inks{colour::accent, colour::warning, colour::error};
        const Notice& notice = shown[i];
        ui.fonts.need(notice.text);
        const glm::vec2 text = to_glm(ImGui::CalcTextSize(notice.text.c_str(), nullptr, false, wrap));
        begin_card(("notice" + std::to_string(i)).c_str(), corner, {0, 1});
        const glm::vec2 place = to_glm(ImGui::GetCursorScreenPos());
        if (ImGui::InvisibleButton("dismiss", to_imgui(text + glm::vec2(em(1.1F), 0)))) {
            notices.dismiss(notice.text);
        }
        tooltip("Click to dismiss");
        ImDrawList& canvas = *ImGui::GetWindowDrawList();
        canvas.AddCircleFilled(to_imgui(place + em() * glm::vec2(0.3F, 0.5F)), em(0.3F),
                               inks[static_cast<std::size_t>(notice.level)]);
        canvas.AddText(nullptr, 0, {place.x + em(1.1F), place.y}, ImGui::GetColorU32(ImGuiCol_Text),
                       notice.text.c_str(), nullptr, wrap);
        ImGui::End();
        corner.y -= text.y + 2 * padding.y + em(0.3F);
    }
}

/// Escape backs out of the innermost thing that is going on.
void back_out(Session& session) {
    if (session.tools.stop()) {
        return;
    }
    if (session.worker.busy()) {
        cancel_jobs(session);
    } else if (!session.notices.shown().empty()) {
        session.notices.dismiss_all();
    } else {
        session.stage.look.overlays.joint = none;
        session.tools.pieces.clear();
        end_trial(session);
    }
}

} // namespace

void draw_cards(Session& session, Interface& ui) {
    if (key_pressed(GLFW_KEY_ESCAPE) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) &&
        !ImGui::GetIO().WantTextInput) {
        back_out(session);
    }
    if (!session.worker.busy() && session.document.path().empty() && !ui.dialog && !ui.help) {
        draw_welcome(session, ui);
    }
    draw_notices(session.notices, ui);
}

} // namespace sinew::viewer
