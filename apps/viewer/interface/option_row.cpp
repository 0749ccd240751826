#include "option_row.h"

#include "state/edit_job.h"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace sinew::viewer {
namespace {

using Values = std::vector<std::string>;

/// "Max texture" for "max-texture".
std::string caption_of(const Option& option) {
    std::string caption = option.name;
    std::ranges::replace(caption, '-', ' ');
    caption[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(caption[0])));
    return caption;
}

std::optional<Values> choice_row(const Option& option, const std::string& value, const std::string& unset) {
    const bool is_flag = option.type == OptionType::flag;
    const Values choices = is_flag ? Values{"true", "false"} : option.choices;
    Values rows = is_flag ? Values{"yes", "no"} : choices;
    rows.insert(rows.begin(), unset.empty() ? "default" : unset);
    const auto chosen = std::ranges::find(choices, value);
    const std::optional<std::size_t> row =
        choice(caption_of(option), chosen == choices.end() ? rows[0] : rows[chosen - choices.begin() + 1], rows);
    if (!row) {
        return std::nullopt;
    }
    return *row == 0 ? Values() : Values{choices[*row - 1]};
}

/// One field for each value, and where it repeats an empty one for the next.
std::optional<Values> text_rows(Interface& ui, const Option& option, const OptionValues& values,
                                const std::string& hint) {
    Values texts;
    for (auto [each, end] = values.equal_range(option.name); each != end; ++each) {
        texts.push_back(each->second);
    }
    texts.resize(option.repeats ? texts.size() + 1 : 1);
    bool changed = false;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (const std::optional<std::string> typed = text_row(ui, caption_of(option), texts[i], hint)) {
            texts[i] = *typed;
            changed = true;
        }
        ImGui::PopID();
    }
    std::erase(texts, "");
    return changed ? std::optional(texts) : std::nullopt;
}

std::optional<Values> option_control(Interface& ui, const Option& option, const OptionValues& values,
                                     const std::string& unset) {
    constexpr double widest_slider = 400; // Past this range, a slider is too coarse.
    const std::string value = value_of(values, option.name, option.fallback);
    if (bool on = value == "true"; option.type == OptionType::flag && unset.empty()) {
        return check_box(caption_of(option).c_str(), on) ? std::optional(Values{on ? "true" : "false"}) : std::nullopt;
    }
    if (option.type == OptionType::flag || (option.type == OptionType::choice && !option.repeats)) {
        return choice_row(option, value_of(values, option.name), option.fallback.empty() ? unset : "");
    }
    if (option.type == OptionType::number && !option.fallback.empty() && option.most - option.least <= widest_slider) {
        const std::optional<float> slid =
            slider_row(ui, caption_of(option), std::strtof(value.c_str(), nullptr), static_cast<float>(option.least),
                       static_cast<float>(option.most), "%.2f");
        return slid ? std::optional(Values{fmt::format("{:g}", *slid)}) : std::nullopt;
    }
    return text_rows(ui, option, values, option.fallback.empty() ? option.value : option.fallback);
}

} // namespace

std::optional<Values> option_row(Interface& ui, const Option& option, const OptionValues& values,
                                 const std::string& unset) {
    ImGui::PushID(option.name.c_str());
    ImGui::BeginGroup();
    std::optional<Values> changed = option_control(ui, option, values, unset);
    ImGui::EndGroup();
    ImGui::PopID();
    tooltip(option.help);
    return changed;
}

std::optional<std::string> text_row(Interface& ui, const std::string& name, std::string text, const std::string& hint) {
    const std::string id = "##" + name;
    const bool held = ui.held.control == ImGui::GetID(id.c_str());
    text = held ? ui.held.text : text;
    ui.fonts.need(text);
    label(name);
    if (ImGui::InputTextWithHint(id.c_str(), hint.c_str(), &text, ImGuiInputTextFlags_AutoSelectAll)) {
        ui.held = {.control = ImGui::GetID(id.c_str()), .text = text};
    }
    name_control(name);
    return held && ImGui::IsItemDeactivated() ? std::optional(text) : std::nullopt;
}

std::optional<float> slider_row(Interface& ui, const std::string& name, float value, float least, float most,
                                const char* format) {
    constexpr float wide_ratio = 20; // A factor with such a range is easier to set on a logarithmic scale.
    const std::string id = "##" + name;
    value = ui.held.control == ImGui::GetID(id.c_str()) ? ui.held.number : value;
    label(name);
    const int scale = least > 0 && most > wide_ratio * least ? ImGuiSliderFlags_Logarithmic : 0;
    if (ImGui::SliderFloat(id.c_str(), &value, least, most, format, ImGuiSliderFlags_AlwaysClamp | scale)) {
        ui.held = {.control = ImGui::GetID(id.c_str()), .number = value};
    }
    name_control(name);
    return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(value) : std::nullopt;
}

} // namespace sinew::viewer
