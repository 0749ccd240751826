// The interface's colours and spacing.
#pragma once

#include <imgui.h>

#include <array>

namespace sinew::viewer {

namespace colour {
inline constexpr ImU32 accent = IM_COL32(38, 166, 170, 255);
inline constexpr ImU32 highlight = IM_COL32(255, 196, 64, 255);
inline constexpr ImU32 warning = IM_COL32(240, 184, 80, 255);
inline constexpr ImU32 error = IM_COL32(245, 110, 100, 255);
inline constexpr ImU32 outline = IM_COL32(16, 18, 22, 200);
inline constexpr ImU32 axes[3] = {IM_COL32(240, 84, 90, 255), IM_COL32(120, 205, 80, 255), IM_COL32(70, 150, 250, 255)};
/// By `PieceUse`. The body has none.
inline constexpr std::array<ImU32, 4> uses{0, IM_COL32(255, 170, 60, 255), IM_COL32(110, 170, 255, 255),
                                           IM_COL32(240, 110, 220, 255)};
} // namespace colour

void apply_theme(float scale);

} // namespace sinew::viewer
