// Loading plugins, and using what they add. A plugin is native code that runs with the user's rights. plugin.h is the
// side that its author sees. Link Sinew::plugins.
#pragma once

#include <sinew/animation.h>
#include <sinew/formats.h>

#include <memory>
#include <variant>

namespace sinew {

/// Where plugins are looked for, in order: the entries of SINEW_PLUGIN_PATH, `sinew/plugins` in the user's data
/// folder, and `plugins` beside the running program.
[[nodiscard]] std::vector<std::filesystem::path> plugin_folders();

enum class WindowKind { no_window, win32, x11, wayland };

struct NativeWindow {
    WindowKind kind = WindowKind::no_window;
    std::uintptr_t handle = 0; ///< An `HWND`, an X11 `Window` or a `wl_surface*`.
    void* display = nullptr;   ///< A `Display*` or a `wl_display*`.
};

enum class LogLevel { info, warning, error };

struct PluginHostOptions {
    /// A relative folder is skipped with a warning, so that the current folder never supplies code.
    std::vector<std::filesystem::path> folders = plugin_folders();
    NativeWindow window{}; ///< Must outlive the host.
    /// Told each line that a plugin logs, led by its name, and why a plugin was refused. It is called from any thread,
    /// and may not call the host.
    std::function<void(LogLevel level, std::string_view line)> log{};
    /// Loads a copy of each library, so that its file can be rebuilt while it runs.
    bool reloadable = false;
    /// Libraries, by their `Plugin::path`, that start out disabled. None of their code runs.
    std::vector<std::filesystem::path> disabled{};
};

enum class PluginState { active, disabled, refused };

/// One library in a plugin folder. The texts that it gives are empty until it has been able to.
struct Plugin {
    std::filesystem::path path{};
    std::string name{};
    std::string author{};
    std::string version{};
    std::string description{};
    PluginState state = PluginState::refused;
    std::string reason{}; ///< Why it was refused.
};

/// A change to a scene, offered as a menu entry.
struct PluginAction {
    std::string name{};   ///< Led by its plugin's: "mesh-tools.simplify".
    std::string plugin{}; ///< The plugin's name.
    std::string label{};  ///< The menu's text.
    std::string help{};
};

using PluginValue = std::variant<bool, int, float, glm::vec3, std::string>;

struct PluginVariable {
    std::string name{};   ///< Led by its plugin's: "mesh-tools.ratio".
    std::string plugin{}; ///< The plugin's name.
    std::string label{};  ///< The control's text.
    std::string help{};
    PluginValue value{};
    double least = 0; ///< Of a number, or of each part of a vector.
    double most = 0;  ///< The same, or the most bytes in a text.
};

/// What pose hooks are told about the frame that is being drawn.
struct PoseContext {
    double seconds = 0;     ///< On a clock that runs on when playback stops.
    Index clip = none;      ///< The clip that is shown.
    float clip_time = 0.0F; ///< Seconds into it.
    glm::vec3 camera{0.0F}; ///< The eye, in the scene's space.
};

/// Owns the plugins. Threads may share it: calls into one plugin take turns. Wherever an action or a variable is named,
/// the plugin's part may be left out unless that is ambiguous; an unknown name throws `bad_argument`.
class PluginHost {
public:
    /// Scans the folders and starts each plugin. A bad library is refused, which is no error.
    explicit PluginHost(PluginHostOptions options = {});
    /// Gives each plugin `Exit` and unloads it, the last to start first.
    ~PluginHost();
    PluginHost(const PluginHost&) = delete;
    PluginHost& operator=(const PluginHost&) = delete;

    /// Every library that was found. Its position here never changes.
    [[nodiscard]] std::vector<Plugin> plugins() const;

    /// What the active plugins add. None of these waits for a running call.
    [[nodiscard]] std::vector<PluginAction> actions() const;
    [[nodiscard]] std::vector<PluginVariable> variables() const;

    [[nodiscard]] PluginAction find_action(std::string_view name) const;

    /// For `extra_formats`. A format that outlives its plugin throws `unsupported`.
    [[nodiscard]] std::vector<Format> formats() const;

    /// Lets an action change a copy of `scene`, validates it, and only then replaces `scene`. Returns its warnings.
    Warnings run(std::string_view action, Scene& scene, const Progress& progress = {});

    /// Lets each pose hook change `pose`. A plugin that is busy on another thread sits the frame out. A hook that
    /// fails or leaves a broken pose is ignored, and logged once. Returns whether a hook asks for another frame.
    bool adjust_pose(const Scene& scene, Pose& pose, const PoseContext& context = {});

    /// The plugin sees the value from its next call on. Throws `bad_argument` for another type or past the range.
    void set_variable(std::string_view name, const PluginValue& value);

    /// The same from text, such as "true", "12", "0.5" or "0,1.6,2".
    void parse_variable(std::string_view name, std::string_view text);

    /// Each takes a position in `plugins()`. Disabling waits for the plugin's running calls and unloads it, with all
    /// that it added. Enabling loads its file anew, and may leave it refused. Variables keep the values that were set.
    void enable(std::size_t plugin);
    void disable(std::size_t plugin);
    void reload(std::size_t plugin);

    /// Reloads each plugin, unless it is disabled or busy, whose file has changed and then stayed the same since the
    /// last call. Returns their positions. It is cheap enough to call a few times a second.
    std::vector<std::size_t> reload_changed();

private:
    struct Table;
    std::unique_ptr<Table> table_;
};

/// As `parse_variable` reads it.
[[nodiscard]] std::string to_string(const PluginValue& value);

/// An action with the values that its plugin's variables have now, as a recipe holds it:
/// "mesh-tools.simplify+ratio=0.25". A plus within a value is doubled.
[[nodiscard]] std::string action_words(const PluginHost& host, std::string_view action);

/// Runs the action with those values, and then gives the variables their old ones.
Warnings run_action_words(PluginHost& host, std::string_view words, Scene& scene, const Progress& progress = {});

} // namespace sinew
