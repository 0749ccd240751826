// The controls that the panels share.
#pragma once

#include "control_list.h"
#include "theme.h"

#include <glm/vec2.hpp>

#include <optional>
#include <span>
#include <string>

namespace sinew::viewer {

/// A part of the window, in pixels from its top left.
struct Area {
    glm::vec2 origin{0.0F};
    glm::vec2 size{1.0F};
};

[[nodiscard]] inline ImVec2 to_imgui(const glm::vec2& v) {
    return {v.x, v.y};
}

[[nodiscard]] inline glm::vec2 to_glm(const ImVec2& v) {
    return {v.x, v.y};
}

/// Pixels for a length in heights of the font, so that the layout follows the screen's density.
[[nodiscard]] float em(float heights = 1);

/// A fixed window that fills `area`. Each of these needs `ImGui::End`.
void begin_panel(const char* id, const Area& area, ImGuiWindowFlags flags = 0);

/// A window as large as its content, which lies over the picture with its point `pivot` (0 to 1) at `place`.
void begin_card(const char* id, const glm::vec2& place, const glm::vec2& pivot, ImGuiWindowFlags flags = 0);

/// Opens a centred modal window. Where it returns true, it needs `ImGui::EndPopup`.
[[nodiscard]] bool begin_dialog(const char* id, const glm::vec2& size = glm::vec2(0.0F));

/// A framed list that scrolls. A negative `height` leaves that much room below it.
void begin_list(const char* id, float height);
void end_list();

/// Where the window's content ends, for `ImGui::SameLine`. Call it at the start of a line.
[[nodiscard]] float right_edge();

/// One of `Display::make_texture`'s.
void show_texture(void* texture, const glm::vec2& size);

void heading(const char* text);

/// Each of these wraps at the window's edge.
void paragraph(const std::string& text);
void paragraph(const std::string& text, ImU32 ink);
void remark(const std::string& text);

/// A dim label, after which the next item starts in a column of its own and fills it.
void label(const std::string& text);
void fact(const std::string& name, const std::string& value);

/// For the item before, even a disabled one.
void tooltip(const std::string& text);

/// A row of a list. Unlike `ImGui::Selectable`, it takes any text.
[[nodiscard]] bool list_row(int id, const std::string& text, bool selected, float indent = 0);

/// A button that is filled with the accent where `lit`. A width of -1 fills the row.
[[nodiscard]] bool button(const char* text, bool lit = false, bool enabled = true, float width = 0);

/// Returns whether it was clicked.
bool check_box(const char* text, bool& value);

/// A labelled list that drops down. Returns the row that was clicked.
[[nodiscard]] std::optional<std::size_t> choice(const std::string& name, const std::string& shown,
                                                std::span<const std::string> rows);

/// The width of each of so many items that fill a row.
[[nodiscard]] float row_share(std::size_t items);

/// Text on a dark ground, over the picture. `size` is its height in pixels.
void draw_tag(const glm::vec2& corner, const std::string& text, ImU32 ink, float size);

/// "12,345".
[[nodiscard]] std::string with_commas(std::size_t number);

} // namespace sinew::viewer
