// Everything that the user can ask for. The menus, the shortcuts and the help all come from this one table.
#pragma once

#include "interface.h"

namespace sinew::viewer {

struct Shortcut {
    int key = 0; ///< GLFW's number, or 0.
    bool control = false;
    bool shift = false;
};

/// Without `run` or `entries` it is a caption, or where it has no label either a dividing line.
struct Command {
    std::string label{};
    std::function<void()> run{};
    Shortcut shortcut{};
    bool enabled = true;
    bool checked = false;
    std::string help{};
    std::vector<Command> entries{}; ///< Of a menu.
};

/// The menus, for one frame.
[[nodiscard]] std::vector<Command> menus(Session& session, Interface& ui);

/// Such as "Ctrl+O".
[[nodiscard]] std::string shortcut_name(const Shortcut& shortcut);

inline constexpr std::array skinning_names{"Indexed", "Geometry blending", "Dual quaternion", "CPU"};

/// The commands that panels offer too. Each asks for its file first.
void ask_to_read(Session& session, Interface& ui, const char* title,
                 void (*read)(Session&, const std::filesystem::path&));
void ask_for_markers(Session& session, Interface& ui);
void ask_to_save_markers(Session& session, Interface& ui);
void ask_to_save_recipe(Session& session, Interface& ui, const std::function<void()>& then = {});
void ask_to_open(Session& session, Interface& ui);
void ask_to_export(Session& session, Interface& ui, std::function<void()> then = {});
void ask_for_skeleton(Session& session, Interface& ui);

void toggle_test_pose(Stage& stage);

} // namespace sinew::viewer
