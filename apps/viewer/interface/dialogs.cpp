#include "commands.h"

#include "state/file_actions.h"
#include "system/input_queue.h"

#include <GLFW/glfw3.h>

namespace sinew::viewer {
namespace {

void dialog_title(const Interface& ui, const char* text) {
    ui.fonts.push_title();
    ImGui::TextUnformatted(text);
    ImGui::PopFont();
}

void draw_question(Session& session, Interface& ui, const Question& question) {
    if (!begin_dialog("question", {em(29), 0})) {
        return;
    }
    ui.fonts.need(question.what);
    dialog_title(ui, "Unsaved changes");
    paragraph(question.what + ", and lose the changes to " + file_name(opened_file(session)) + "?");
    ImGui::Dummy({0, em(0.4F)});
    const bool discard = button("Discard them");
    ImGui::SameLine(right_edge() - em(14) - ImGui::GetStyle().ItemSpacing.x);
    const bool cancel = button("Cancel", false, true, em(6)) || key_pressed(GLFW_KEY_ESCAPE);
    ImGui::SameLine();
    const bool has_recipe = !session.cast.file.empty();
    const bool save = button(has_recipe ? "Save first…" : "Export first…", true, can_edit(session), em(8)) ||
                      (can_edit(session) && key_pressed(GLFW_KEY_ENTER));
    if (discard || cancel || save) {
        ImGui::CloseCurrentPopup();
        const std::function<void()> proceed = question.proceed;
        session.question.reset();
        if (discard) {
            attempt(session, proceed);
        } else if (save) {
            has_recipe ? ask_to_save_recipe(session, ui, proceed) : ask_to_export(session, ui, proceed);
        }
    }
    ImGui::EndPopup();
}

void draw_offer(Session& session, Interface& ui) {
    if (!begin_dialog("offer", {em(29), 0})) {
        return;
    }
    dialog_title(ui, "Unsaved work");
    paragraph("An earlier run left unsaved changes to " + file_name(session.document.path()) + ", and a copy of them.");
    ImGui::Dummy({0, em(0.4F)});
    const bool discard = button("Discard the copy");
    ImGui::SameLine(right_edge() - em(8));
    if (button("Restore", true, true, em(8)) || discard) {
        ImGui::CloseCurrentPopup();
        attempt(session, [&] { discard ? discard_remains(session) : restore_remains(session); });
    }
    ImGui::EndPopup();
}

void draw_shortcuts(const Command& menu) {
    for (const Command& entry : menu.entries) {
        if (entry.shortcut.key != 0) {
            fact(shortcut_name(entry.shortcut), entry.label);
        }
    }
}

void draw_help(Session& session, Interface& ui) {
    if (!begin_dialog("help", {em(60), 0})) {
        return;
    }
    const bool just_opened = ImGui::IsWindowAppearing();
    const std::vector<Command> all = menus(session, ui);
    dialog_title(ui, "Mouse and keys");
    if (ImGui::BeginTable("columns", 3)) {
        ImGui::TableNextColumn();
        heading("Mouse");
        fact("Drag", "Orbit");
        fact("Right drag", "Pan");
        fact("Shift+drag", "Pan");
        fact("Wheel", "Zoom");
        fact("Click", "Pick a joint or a piece");
        fact("Drag a ring", "Turn the picked joint");
        fact("Ctrl+click", "Weights: pick a joint");
        fact("Drop a file", "Open it, or play its motion");
        for (const Command& menu : all) {
            if (menu.label == "View" || menu.label == "Animation") {
                ImGui::TableNextColumn();
            }
            if (menu.label != "Plugins" && menu.label != "Help") {
                heading(menu.label.c_str());
                draw_shortcuts(menu);
            }
        }
        ImGui::EndTable();
    }
    ImGui::Dummy({0, em(0.2F)});
    const bool by_key = key_pressed(GLFW_KEY_ESCAPE) || key_pressed(GLFW_KEY_F1);
    if (button("Close", true, true, em(6)) || (by_key && !just_opened)) {
        ui.help = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::SameLine();
    remark("Alt and a menu's first letter opens it. Escape stops a tool, cancels a job, clears the notices, or lets go "
           "of a joint.");
    ImGui::EndPopup();
}

} // namespace

void draw_dialogs(Session& session, Interface& ui) {
    if (ui.dialog) {
        if (!ui.dialog->draw(ui.fonts)) {
            const FileDialog closed = std::move(*ui.dialog);
            ui.dialog.reset();
            if (!closed.choice().empty()) {
                attempt(session, [&] { closed.request().chosen(closed.choice()); });
            }
        }
    } else if (session.question) {
        ui.help = false;
        draw_question(session, ui, *session.question);
    } else if (session.remains) {
        draw_offer(session, ui);
    } else if (ui.help) {
        draw_help(session, ui);
    }
}

} // namespace sinew::viewer
