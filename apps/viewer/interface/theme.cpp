#include "theme.h"

#include <initializer_list>

namespace sinew::viewer {

void apply_theme(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 5};
    style.ItemSpacing = {8, 7};
    style.ItemInnerSpacing = {5, 4};
    style.CellPadding = {4, 2};
    style.IndentSpacing = 14;
    style.ScrollbarSize = 11;
    style.GrabMinSize = 9;
    style.WindowBorderSize = 0;
    style.WindowMinSize = {8, 8};
    style.WindowRounding = style.PopupRounding = style.ScrollbarRounding = 6;
    style.FrameRounding = style.ChildRounding = style.GrabRounding = style.TabRounding = 4;
    style.ScaleAllSizes(scale);
    style.DisabledAlpha = 0.4F;

    const auto paint = [&style](ImU32 value, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(value);
        }
    };
    paint(IM_COL32(228, 231, 236, 255), {ImGuiCol_Text});
    paint(IM_COL32(146, 154, 168, 255), {ImGuiCol_TextDisabled});
    paint(IM_COL32(34, 37, 44, 255), {ImGuiCol_WindowBg});
    paint(IM_COL32(40, 44, 52, 255), {ImGuiCol_PopupBg});
    paint(IM_COL32(25, 27, 33, 255), {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_FrameBg});
    paint(IM_COL32(0, 0, 0, 0), {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab, ImGuiCol_TabUnfocused,
                                 ImGuiCol_ResizeGrip, ImGuiCol_NavHighlight});
    paint(IM_COL32(62, 68, 80, 255), {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    paint(IM_COL32(55, 61, 73, 255), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                                      ImGuiCol_TabActive, ImGuiCol_TabUnfocusedActive});
    paint(IM_COL32(72, 80, 96, 255), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    paint(IM_COL32(28, 112, 120, 255), {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive,
                                        ImGuiCol_TextSelectedBg, ImGuiCol_SliderGrab});
    paint(colour::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
    paint(IM_COL32(10, 12, 16, 140), {ImGuiCol_ModalWindowDimBg});
}

} // namespace sinew::viewer
