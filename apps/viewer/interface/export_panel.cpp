// Finishing for an engine, and the command that does the same.
#include "commands.h"
#include "steps.h"

#include "state/command_line.h"
#include "state/finishing_choices.h"

#include <fmt/ranges.h>

namespace sinew::viewer {
namespace {

void draw_choices(Finishing& chosen) {
    for (const FinishingChoice& each : finishing_choices()) {
        const bool is_engine = &each == &finishing_choices().front();
        std::vector<std::string> names = each.values;
        names.insert(names.begin(), is_engine ? "any" : (chosen.contains("for") ? "as the engine wants" : "as it is"));
        if (const auto row = choice(each.label, chosen.contains(each.flag) ? chosen[each.flag] : names[0], names)) {
            chosen[each.flag] = names[*row];
            if (*row == 0) {
                chosen.erase(each.flag);
            }
        }
    }
}

} // namespace

void draw_export_panel(Session& session, Interface& ui) {
    heading("Finishing");
    draw_choices(session.settings.finishing);
    if (button("Export…", true, can_edit(session), -1)) {
        ask_to_export(session, ui);
    }
    heading("The same as a command");
    const CommandLine command = command_line(session);
    const std::string text = to_text(command);
    ui.fonts.need(text);
    paragraph(text);
    if (button("Copy", false, true, row_share(2))) {
        ImGui::SetClipboardText(text.c_str());
    }
    tooltip("To run in the model's folder");
    ImGui::SameLine();
    if (button("Save markers…", command.needs_markers, session.document.current().fitting && can_edit(session), -1)) {
        ask_to_save_markers(session, ui);
    }
    if (command.needs_markers) {
        paragraph("Its marker file is yet to be saved.", colour::warning);
    }
    if (!command.gaps.empty()) {
        paragraph(fmt::format("It does not repeat {}.", fmt::join(command.gaps, ", or ")), colour::warning);
    }
}

} // namespace sinew::viewer
