// Each plugin's state, variables and actions.
#include "interface.h"

#include "state/edit_actions.h"
#include "state/file_actions.h"

#include <sinew/files.h>

#include <imgui_stdlib.h>

namespace sinew::viewer {
namespace {

/// A control for a variable's value. Returns whether it was changed.
bool edit_value(PluginVariable& variable) {
    constexpr double widest_slider = 1e4; // Past this range, a slider is too coarse.
    const bool slides = variable.most - variable.least <= widest_slider;
    const auto least = static_cast<float>(std::max(variable.least, -1e9));
    const auto most = static_cast<float>(std::min(variable.most, 1e9));
    constexpr ImGuiSliderFlags clamp = ImGuiSliderFlags_AlwaysClamp;
    if (auto* flag = std::get_if<bool>(&variable.value)) {
        return ImGui::Checkbox(variable.label.c_str(), flag);
    }
    label(variable.label);
    if (auto* count = std::get_if<int>(&variable.value)) {
        return slides
                   ? ImGui::SliderInt("##value", count, static_cast<int>(least), static_cast<int>(most), "%d", clamp)
                   : ImGui::DragInt("##value", count, 1, static_cast<int>(least), static_cast<int>(most), "%d", clamp);
    }
    if (auto* number = std::get_if<float>(&variable.value)) {
        return slides ? ImGui::SliderFloat("##value", number, least, most, "%.3g", clamp)
                      : ImGui::DragFloat("##value", number, 0.01F, least, most, "%.3g", clamp);
    }
    if (auto* vector = std::get_if<glm::vec3>(&variable.value)) {
        return ImGui::DragFloat3("##value", &vector->x, 0.01F, least, most, "%.2f", clamp);
    }
    return ImGui::InputText("##value", &std::get<std::string>(variable.value));
}

void draw_plugin_controls(Session& session, Interface& ui, const Plugin& plugin) {
    for (PluginVariable& variable : session.plugins->variables()) {
        if (variable.plugin == plugin.name) {
            ui.fonts.need(variable.label + variable.help);
            ImGui::PushID(variable.name.c_str());
            if (edit_value(variable)) {
                attempt(session, [&] { session.plugins->set_variable(variable.name, variable.value); });
            }
            tooltip(variable.help);
            ImGui::PopID();
        }
    }
    for (const PluginAction& action : session.plugins->actions()) {
        if (action.plugin == plugin.name) {
            ui.fonts.need(action.label + action.help);
            if (button((action.label + "##" + action.name).c_str(), false, can_edit(session), -1)) {
                run_plugin_action(session, action);
            }
            tooltip(action.help);
        }
    }
}

void draw_plugin(Session& session, Interface& ui, const Plugin& plugin, std::size_t index) {
    const std::string name = plugin.name.empty() ? file_name(plugin.path) : plugin.name;
    const std::string details = plugin.author + "\n" + to_utf8(plugin.path);
    ui.fonts.need(name + details + plugin.description + plugin.reason);
    bool enabled = plugin.state != PluginState::disabled;

    // Unloading waits for a plugin's running call, which would freeze the window.
    ImGui::BeginDisabled(session.worker.busy());
    if (ImGui::Checkbox((name + "  " + plugin.version + "###enabled").c_str(), &enabled)) {
        attempt(session, [&] { set_plugin_enabled(session, index, enabled); });
    }
    tooltip(details);
    ImGui::SameLine(right_edge() - em(4.6F));
    if (button("Reload", false, enabled, -1)) {
        attempt(session, [&] { session.plugins->reload(index); });
    }
    ImGui::EndDisabled();

    if (plugin.state == PluginState::refused) {
        paragraph("Refused: " + plugin.reason, colour::warning);
    } else if (!plugin.description.empty()) {
        remark(plugin.description);
    }
    if (plugin.state == PluginState::active) {
        draw_plugin_controls(session, ui, plugin);
    }
}

} // namespace

void draw_plugins_panel(Session& session, Interface& ui) {
    const std::vector<Plugin> plugins = session.plugins->plugins();
    for (std::size_t i = 0; i < plugins.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        draw_plugin(session, ui, plugins[i], i);
        ImGui::PopID();
        ImGui::Separator();
    }
    remark(plugins.empty()
               ? "No plugins are loaded. \"sinew plugins list\" shows what there is."
               : "A plugin is native code that runs with your rights. It reloads when its file is rebuilt.");
}

} // namespace sinew::viewer
