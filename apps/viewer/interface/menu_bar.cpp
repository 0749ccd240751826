#include "commands.h"

#include "system/input_queue.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

namespace sinew::viewer {
namespace {

bool is_pressed(const Shortcut& shortcut) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool repeats = shortcut.key == GLFW_KEY_LEFT || shortcut.key == GLFW_KEY_RIGHT;
    if (io.KeyCtrl && io.KeyShift && key_pressed('Z')) {
        return shortcut.control && shortcut.key == 'Y'; // The other usual key for Redo.
    }
    if (io.KeyCtrl && shortcut.key == 'S' && io.KeyShift != shortcut.shift) {
        return false; // Shift counts only here, since some keyboards need it for a digit.
    }
    return shortcut.key != 0 && io.KeyCtrl == shortcut.control && !io.KeyAlt && key_pressed(shortcut.key, repeats);
}

/// Sets `chosen` to the entry that was clicked.
void draw_menu(const Command& menu, Fonts& fonts, const Command*& chosen) {
    if (!ImGui::BeginMenu(menu.label.c_str(), menu.enabled)) {
        return;
    }
    for (const Command& entry : menu.entries) {
        fonts.need(entry.label + entry.help);
        ImGui::PushID(static_cast<int>(&entry - menu.entries.data()));
        if (entry.run) {
            if (ImGui::MenuItem(entry.label.c_str(), shortcut_name(entry.shortcut).c_str(), entry.checked,
                                entry.enabled)) {
                chosen = &entry;
            }
            name_control(entry.label);
            tooltip(entry.help);
        } else if (!entry.entries.empty() || !entry.enabled) {
            draw_menu(entry, fonts, chosen);
        } else if (entry.label.empty()) {
            ImGui::Separator();
        } else {
            ImGui::TextDisabled("%s", entry.label.c_str());
        }
        ImGui::PopID();
    }
    if (key_pressed(GLFW_KEY_ESCAPE)) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndMenu();
}

} // namespace

float draw_menu_bar(Session& session, Interface& ui) {
    const std::vector<Command> all = menus(session, ui);
    const bool listening = !ImGui::GetIO().WantTextInput && !ui.dialog && !session.question && !session.remains &&
                           !ui.help && !ImGui::IsMouseDown(ImGuiMouseButton_Left);
    const Command* chosen = nullptr;
    if (ImGui::BeginMainMenuBar()) {
        for (const Command& menu : all) {
            if (listening && ImGui::GetIO().KeyAlt && key_pressed(menu.shortcut.key)) {
                ImGui::OpenPopup(menu.label.c_str());
            }
            draw_menu(menu, ui.fonts, chosen);
            for (const Command& entry : menu.entries) {
                chosen = listening && entry.enabled && is_pressed(entry.shortcut) ? &entry : chosen;
            }
        }
        const std::string time = fmt::format("{:.1f} ms a frame", 1000 * ui.frame_seconds);
        if (const float room = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(time.c_str()).x; room > em()) {
            ImGui::SetCursorPosX(ImGui::GetCursorPosX() + room);
            ImGui::TextDisabled("%s", time.c_str());
        }
        ImGui::EndMainMenuBar();
    }
    if (chosen != nullptr) {
        attempt(session, chosen->run);
    }
    return ImGui::GetFrameHeight();
}

} // namespace sinew::viewer
