// One loaded plugin, from GetInfo to Exit.
#pragma once

#include "plugins/library.h"
#include "plugins/variables.h"

#include <optional>

namespace sinew::plugins {

/// Threads share it, and a `Format` may keep it after `stop`. What it added never changes once `start` has returned.
class Instance : public std::enable_shared_from_this<Instance> {
public:
    /// Loads `plugin.path`, checks what GetInfo gives and copies its texts into `plugin`. Throws the reason to refuse
    /// it.
    Instance(Plugin& plugin, const PluginHostOptions& options);
    ~Instance() { stop(); }
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    /// Calls Init and Setup. Throws the reason to refuse it.
    void start(const NativeWindow& window);

    /// Waits for the running calls, calls Exit if Init succeeded, and unloads the library.
    void stop() noexcept;

    [[nodiscard]] bool busy();
    [[nodiscard]] Variables& variables() { return variables_; }
    [[nodiscard]] std::vector<PluginAction> actions() const;
    [[nodiscard]] std::vector<Format> formats();

    /// `action` is a position in `actions()`.
    Warnings run(std::size_t action, Scene& scene, const Progress& progress);
    bool adjust_pose(const Scene& scene, Pose& pose, const PoseContext& context);

private:
    /// What the plugin is handed. It leads back to the instance.
    struct Table {
        SinewHost host{};
        Instance* owner = nullptr;
    };
    struct Action {
        PluginAction texts;
        SinewAction calls;
    };
    struct AddedFormat {
        Format texts;
        SinewFormat calls;
    };
    struct Hook {
        SinewPoseHook calls;
        std::string last_complaint{};
    };

    void fill_table();
    void log(LogLevel level, std::string_view line) const;
    [[nodiscard]] std::string qualified(const char* name) const;

    template <typename Description>
    static bool take(const SinewHost* host, const Description* description) noexcept;
    void add(const SinewAction& action);
    void add(const SinewFormat& format);
    void add(const SinewPoseHook& hook);
    void add(const SinewVariable& variable);

    /// Runs `call` in its turn, with the variables up to date, and finishes the job.
    void perform(SinewJob& job, bool concurrent, const std::function<bool()>& call);
    [[nodiscard]] Scene read(const SinewFormat& format, const std::filesystem::path& path, const Progress& progress);
    Warnings write(const SinewFormat& format, const Scene& scene, const std::filesystem::path& path);
    bool run_hook(Hook& hook, const Scene& scene, Pose& pose, const PoseContext& context);

    std::optional<Library> library_;
    std::string name_;
    std::string folder_;
    std::function<void(LogLevel, std::string_view)> log_;
    Table table_;
    SinewWindow window_{};

    SharedMutex turn_;
    bool initialised_ = false;
    bool in_setup_ = false;
    std::string setup_fault_;

    std::vector<Action> actions_;
    std::vector<AddedFormat> formats_;
    std::vector<Hook> hooks_;
    Variables variables_;
};

/// The reason to refuse a library with none of the four exports, such as one that a plugin beside it depends on.
inline constexpr std::string_view no_plugin = "is no plugin: it has none of the exports GetInfo, Init, Setup and Exit";

} // namespace sinew::plugins
