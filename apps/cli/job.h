// One command's work on one file.
#pragma once

#include "arguments.h"
#include "outcome.h"

#include <sinew/formats.h>
#include <sinew/output_plan.h>
#include <sinew/output_set.h>

#include <memory>
#include <mutex>

namespace sinew {
class PluginHost;
struct PluginHostOptions;
} // namespace sinew

namespace sinew::cli {

/// What every command that reads a model shares: the options for loading, and the formats that plugins add.
class Loader {
public:
    /// Adds --up, --scale, --allow-outside-buffers, --no-plugins and --set.
    void declare(Arguments& arguments);

    /// The options for the command's main input.
    [[nodiscard]] LoadOptions options();
    [[nodiscard]] const LoadOptions& options_without_plugins() const { return options_; }

    /// Each loads the plugins on the first call, and they stay as long as the loader. Threads may share them.
    [[nodiscard]] PluginHost& plugins();
    [[nodiscard]] std::span<const Format> plugin_formats();

    /// A host that heeds --no-plugins and --set, for a command that needs one with options of its own.
    [[nodiscard]] std::unique_ptr<PluginHost> start_plugins(PluginHostOptions options) const;

private:
    LoadOptions options_;
    bool no_plugins_ = false;
    std::vector<std::string> settings_;
    std::mutex plugins_lock_;
    std::shared_ptr<PluginHost> plugins_;
    std::vector<Format> plugin_formats_;
};

/// What --json, --report and --strict ask of each result.
struct Checks {
    bool measures = false;
    bool draws = false;
    bool strict = false;
};

/// What all the jobs of a batch share. Each notes it in its output's record.
struct BatchCall {
    std::string command;
    std::string options; ///< All those that may change a result.
    std::vector<std::filesystem::path> dependencies;
    bool force = false;
};

/// Where one input goes, and how the command talks about it. In a batch, jobs run on several threads at once.
class Job {
public:
    /// A job that only reads.
    Job(Loader& loader, std::filesystem::path input_file);

    /// `plan` holds all that the command will write. It learns of each file that the job loads. A `quiet` job keeps
    /// its results and its progress to itself. Whatever its thread writes waits for `commit`.
    Job(Loader& loader, std::filesystem::path input_file, std::filesystem::path output_file, OutputPlan& plan,
        bool quiet);

    const std::filesystem::path input;
    const std::filesystem::path output;

    Checks checks;
    std::optional<RigReport> fit;   ///< Where the job made the skeleton.
    std::vector<std::string> loops; ///< The clips that it made to loop.
    Outcome outcome;                ///< It holds all that the job has said.

    /// Loads `input`, and passes on its warnings. Load every file before writing any: this throws where an output
    /// would replace a file that it used.
    [[nodiscard]] Scene load();

    /// Loads a further file, such as a motion, to which --up and --scale do not apply.
    [[nodiscard]] Scene load(const std::filesystem::path& path);

    /// Makes it a job of that batch. Throws where the output or the preview is a file that the batch may not replace.
    void join(const BatchCall& batch);

    /// Plans a further output whose name the user did not give. Throws where it clashes with another file, cannot be
    /// written, or would replace a file that Sinew did not write.
    void will_write(const std::filesystem::path& file, const std::string& role);

    /// Plans one of the files that the output's name stands for.
    void will_write_frame(const std::filesystem::path& file);

    /// Puts all that has been written in place, or nothing. Throws where the input would be replaced by less of itself.
    void commit();

    /// Saves to `output` or to a planned `file`, and passes on the warnings.
    void save(const Scene& scene, SaveOptions options = {}, const std::filesystem::path& file = {});

    /// A line of the result, such as "bound 24 joints". In a batch, the input's name leads it.
    void print(const std::string& line);

    /// The input's name leads the warning.
    void warn(const Warning& warning);
    void warn(const Warnings& warnings);

    /// The same where what is left out is no part of the input, but of a motion or a picture.
    void warn_of_others(const Warnings& warnings);

    /// For warnings that name their own file.
    void pass_on(const Warnings& warnings);

    [[nodiscard]] Progress progress() const;

    /// Calls `work`, and puts `file`'s name before the message of an `Error` that it throws.
    static void naming(const std::filesystem::path& file, const std::function<void()>& work);

private:
    Scene load(const std::filesystem::path& path, LoadOptions options);

    void claim_for_batch(const std::filesystem::path& file);
    void require_own(const std::filesystem::path& file, std::string_view advice);
    void say(const Warning& warning);

    Loader& loader_;
    OutputPlan* plan_ = nullptr;
    const BatchCall* batch_ = nullptr;
    OutputSet outputs_{output};
    Warnings losses_; ///< What the output lacks of the input.
    bool quiet_ = false;
};

} // namespace sinew::cli
