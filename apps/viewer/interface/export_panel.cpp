// Writing the character and its recipe, and the recipe's options as the table lists them.
#include "commands.h"
#include "option_row.h"
#include "steps.h"

#include "state/edit_actions.h"
#include "state/file_actions.h"

#include <algorithm>

namespace sinew::viewer {
namespace {

/// Those of a single motion, prop or garment are set where that is, and the rig's under Fit and Weights.
std::vector<const Option*> export_options(Task task) {
    constexpr std::array elsewhere{"template", "markers", "skeleton", "method", "plugins", "set"};
    std::vector<const Option*> options;
    for (const Option& option : all_options()) {
        const unsigned uses = use_of(task) | (option.section == "Rigging" ? 0U : in_rig | in_animate);
        if ((option.uses & uses) != 0 && option.section != "Motions" &&
            std::ranges::count(elsewhere, option.name) == 0) {
            options.push_back(&option);
        }
    }
    return options;
}

void draw_job_options(Session& session, Interface& ui) {
    const Recipe& recipe = session.document.current().recipe;
    const std::vector<const Option*> options = export_options(recipe.task);
    std::vector<std::string> sections{find_option("for", in_convert).section};
    for (const Option* option : options) {
        if (std::ranges::count(sections, option->section) == 0) {
            sections.push_back(option->section);
        }
    }
    const std::string unset = recipe.options.contains("for") ? "as the engine wants" : "as it is";
    for (const std::string& section : sections) {
        const bool open = ImGui::CollapsingHeader(section.empty() ? "More" : section.c_str(),
                                                  section == sections[0] ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        name_control(section);
        for (const Option* option : options) {
            if (!open || option->section != section) {
                continue;
            }
            if (const auto values = option_row(ui, *option, recipe.options, option->name == "for" ? "any" : unset)) {
                set_job_option(session, *option, *values);
            }
        }
    }
}

} // namespace

void draw_export_panel(Session& session, Interface& ui) {
    heading("Export");
    if (button("Export…", true, can_edit(session), row_share(2))) {
        ask_to_export(session, ui);
    }
    ImGui::SameLine();
    if (button("Save the recipe…", false, can_edit(session), -1)) {
        ask_to_save_recipe(session, ui);
    }
    if (session.cast.file.empty() || session.document.unsaved()) {
        remark("A recipe holds every edit. Save it to go on later, or to make the same file with \"sinew make\".");
    } else {
        const std::string command = "sinew make \"" + file_name(session.cast.file) + "\"";
        ui.fonts.need(command);
        if (button("Copy")) {
            ImGui::SetClipboardText(command.c_str());
        }
        tooltip("The command that writes the same file, to run in the recipe's folder");
        ImGui::SameLine();
        paragraph(command);
    }
    ImGui::BeginChild("options");
    draw_job_options(session, ui);
    ImGui::EndChild();
}

} // namespace sinew::viewer
