// What the viewer remembers between runs. docs/reference/viewer.md gives the file's format.
#pragma once

#include <sinew/error.h>

#include <filesystem>
#include <map>

namespace sinew::viewer {

struct Settings {
    int window_width = 0; ///< Pixels. 0 suits the screen.
    int window_height = 0;
    bool maximised = false;
    float interface_scale = 1.0F; ///< On top of the screen's own.
    bool sidebar = true;
    bool floor = true;
    bool follow = true;
    bool loop = true;
    std::vector<std::string> recent_files{};        ///< The latest first.
    std::vector<std::string> disabled_plugins{};    ///< Paths.
    bool draft = true;                              ///< Whether a slow device draws coarsely while things move.
    std::map<std::string, std::string> finishing{}; ///< The options under Export, for the next model.

    bool operator==(const Settings&) const = default;
};

inline constexpr float least_interface_scale = 0.5F;
inline constexpr float most_interface_scale = 3.0F;

/// In the user's configuration folder, or empty where there is none.
[[nodiscard]] std::filesystem::path settings_path();

/// Never fails: what is missing or of the wrong type keeps its default.
[[nodiscard]] Settings load_settings(const std::filesystem::path& path, Warnings& warnings);

/// Keeps the keys that it does not know. A file that is no JSON object is kept beside the new one, as a .bak.
void save_settings(const Settings& settings, const std::filesystem::path& path);

} // namespace sinew::viewer
