#include "widgets.h"

#include <algorithm>
#include <cmath>

namespace sinew::viewer {
namespace {

constexpr ImGuiWindowFlags fixed_window =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

} // namespace

float em(float heights) {
    return heights * ImGui::GetFontSize();
}

void begin_panel(const char* id, const Area& area, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui(area.origin));
    ImGui::SetNextWindowSize(to_imgui(area.size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0F);
    ImGui::Begin(id, nullptr, fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
    ImGui::PopStyleVar();
}

void begin_card(const char* id, const glm::vec2& place, const glm::vec2& pivot, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui(place), ImGuiCond_Always, to_imgui(pivot));
    ImGui::Begin(id, nullptr,
                 fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing | flags);
}

bool begin_dialog(const char* id, const glm::vec2& size) {
    if (!ImGui::IsPopupOpen(id)) {
        ImGui::OpenPopup(id);
    }
    const glm::vec2 window = to_glm(ImGui::GetIO().DisplaySize);
    ImGui::SetNextWindowPos(to_imgui(window / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(to_imgui(size));
    ImGui::SetNextWindowSizeConstraints({0, 0}, to_imgui(window - em()));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {std::round(em(1.2F)), std::round(em(1.1F))});
    const bool open = ImGui::BeginPopupModal(id, nullptr, fixed_window);
    ImGui::PopStyleVar();
    return open;
}

float right_edge() {
    return ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
}

#if IMGUI_VERSION_NUM >= 19200

void begin_list(const char* id, float height) {
    ImGui::BeginChild(id, {0, height}, ImGuiChildFlags_FrameStyle);
}

void show_texture(void* texture, const glm::vec2& size) {
    ImGui::Image(ImTextureID{reinterpret_cast<std::uintptr_t>(texture)}, to_imgui(size));
}

#else

void begin_list(const char* id, float height) {
    ImGui::BeginChildFrame(ImGui::GetID(id), {0, height});
}

void show_texture(void* texture, const glm::vec2& size) {
    ImGui::Image(texture, to_imgui(size));
}

#endif

void end_list() {
    ImGui::EndChild();
}

void heading(const char* text) {
    ImGui::Dummy({0, em(0.25F)});
    paragraph(text, IM_COL32(96, 205, 208, 255));
    ImGui::Separator();
}

void paragraph(const std::string& text) {
    ImGui::TextWrapped("%s", text.c_str());
}

void paragraph(const std::string& text, ImU32 ink) {
    ImGui::PushStyleColor(ImGuiCol_Text, ink);
    paragraph(text);
    ImGui::PopStyleColor();
}

void remark(const std::string& text) {
    paragraph(text, ImGui::GetColorU32(ImGuiCol_TextDisabled));
}

void label(const std::string& text) {
    const float column = ImGui::GetCursorPosX() + em(7.5F);
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", text.c_str());
    if (ImGui::GetItemRectSize().x < em(7.3F)) {
        ImGui::SameLine();
        ImGui::SetCursorPosX(column);
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void fact(const std::string& name, const std::string& value) {
    const float column = ImGui::GetCursorPosX() + em(7.5F);
    ImGui::TextDisabled("%s", name.c_str());
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(column, ImGui::GetCursorPosX()));
    paragraph(value);
}

void tooltip(const std::string& text) {
    if (!text.empty() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(em(24));
        ImGui::TextUnformatted(text.c_str());
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool list_row(int id, const std::string& text, bool selected, float indent) {
    const ImVec2 place = ImGui::GetCursorScreenPos();
    ImGui::PushID(id);
    const bool clicked = ImGui::Selectable("##row", selected, ImGuiSelectableFlags_AllowDoubleClick);
    ImGui::PopID();
    name_control(text);
    ImGui::GetWindowDrawList()->AddText({place.x + indent, place.y}, ImGui::GetColorU32(ImGuiCol_Text), text.c_str());
    return clicked;
}

bool button(const char* text, bool lit, bool enabled, float width) {
    ImGui::BeginDisabled(!enabled);
    if (lit) {
        ImGui::PushStyleColor(ImGuiCol_Button, IM_COL32(26, 130, 136, 255));
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour::accent);
    }
    const bool clicked = ImGui::Button(text, {width, 0});
    ImGui::PopStyleColor(lit ? 2 : 0);
    ImGui::EndDisabled();
    if (enabled) {
        name_control(text);
    }
    return clicked;
}

bool check_box(const char* text, bool& value) {
    const bool clicked = ImGui::Checkbox(text, &value);
    name_control(text);
    return clicked;
}

std::optional<std::size_t> choice(const std::string& name, const std::string& shown,
                                  std::span<const std::string> rows) {
    std::optional<std::size_t> clicked;
    label(name);
    if (ImGui::BeginCombo(("##" + name).c_str(), shown.c_str(), ImGuiComboFlags_HeightLarge)) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            clicked = list_row(static_cast<int>(i), rows[i], rows[i] == shown) ? i : clicked;
        }
        ImGui::EndCombo();
    } else {
        name_control(name);
    }
    return clicked;
}

float row_share(std::size_t items) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(items) - gap;
}

void draw_tag(const glm::vec2& corner, const std::string& text, ImU32 ink, float size) {
    const glm::vec2 extent = to_glm(ImGui::CalcTextSize(text.c_str())) * size / em();
    const glm::vec2 margin(0.2F * size, 0);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(to_imgui(corner - margin), to_imgui(corner + extent + margin), IM_COL32(16, 18, 22, 150),
                         margin.x);
    canvas.AddText(nullptr, size, to_imgui(glm::round(corner)), ink, text.c_str());
}

std::string with_commas(std::size_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

} // namespace sinew::viewer
