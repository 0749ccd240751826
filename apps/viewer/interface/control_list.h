// Where each control is, by its name, for a program that drives the window. docs/reference/viewer.md has the format.
#pragma once

#include <glm/vec2.hpp>

#include <string_view>

namespace sinew::viewer {

/// Names the item before, where it can be seen.
void name_control(std::string_view name);
void name_place(std::string_view name, const glm::vec2& pixel);

/// Ends a frame's list. It is written only where SINEW_VIEWER_CONTROLS names a file, and the list has changed.
void write_control_list();

} // namespace sinew::viewer
