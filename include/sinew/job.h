// The files and the messages of one recipe's work. `make` is built on it, and so is a command with work of its own.
#pragma once

#include <sinew/make.h>
#include <sinew/output_plan.h>
#include <sinew/output_set.h>

namespace sinew {

/// Whatever its thread writes waits for `commit`. In a batch, jobs run on several threads at once.
class Job {
public:
    /// On disk. `plan` holds all that will be written, and learns of each file that the job loads.
    Job(const Recipe& its_recipe, const MakeOptions& its_options, OutputPlan& plan);

    /// In memory. What it writes goes to `Outcome::files`.
    Job(const Recipe& its_recipe, const MakeOptions& its_options, const Files& files);

    const Recipe& recipe;
    const MakeOptions& options;
    Outcome outcome; ///< It holds all that the job has said.

    [[nodiscard]] bool in_memory() const { return files_ != nullptr; }

    /// Loads the input, and passes on its warnings. Load every file before writing any: this throws where an output
    /// would replace a file that it used.
    [[nodiscard]] Scene load();

    /// Loads a further file, such as a motion, to which "up" and "scale" do not apply.
    [[nodiscard]] Scene load(const std::filesystem::path& path);

    /// Loads a further file that is in the input's space, such as a garment.
    [[nodiscard]] Scene load_like_input(const std::filesystem::path& path);

    /// The bytes of a small further file, such as a marker file.
    [[nodiscard]] std::vector<std::uint8_t> read(const std::filesystem::path& path);

    /// Makes the job note beside its output what it was made from, by which a later batch knows it to be up to date.
    void keep_record(OutputRecord record, std::span<const std::filesystem::path> sources, bool replaces_any);

    /// Plans a further output whose name the user did not give. Throws where it clashes with another file, cannot be
    /// written, or would replace a file that Sinew did not write.
    void will_write(const std::filesystem::path& file, const std::string& role);

    /// Plans one of the files that the output's name stands for.
    void will_write_frame(const std::filesystem::path& file);

    /// Saves to a planned `file`, and passes on the warnings.
    void save(const Scene& scene, const std::filesystem::path& file, SaveOptions save_options = {});
    void write(const std::filesystem::path& file, std::span<const std::uint8_t> bytes);
    void write(const std::filesystem::path& file, std::string_view text);

    /// Puts all that has been written in place, or nothing. Throws where the input would be replaced by less of itself.
    void commit();

    /// A line of the result, such as "bound 24 joints".
    void print(std::string line) { outcome.results.push_back(std::move(line)); }

    /// The input's name leads the warning.
    void warn(const Warning& warning) { warn(Warnings{warning}); }
    void warn(const Warnings& warnings);

    /// The same where what is left out is no part of the input, but of a motion or a picture. Each is said once.
    void warn_of_others(const Warnings& warnings);

    /// For warnings that name their own file.
    void pass_on(const Warnings& warnings);

    /// Calls `work`, and puts `file`'s name before the message of an `Error` that it throws.
    static void naming(const std::filesystem::path& file, const std::function<void()>& work);

private:
    Scene load(const std::filesystem::path& path, LoadOptions load_options);
    [[nodiscard]] const std::vector<std::uint8_t>& given(const std::filesystem::path& path) const;
    void claim_for_record(const std::filesystem::path& file);
    void require_own(const std::filesystem::path& file, std::string_view advice);

    OutputPlan* plan_ = nullptr;
    const Files* files_ = nullptr;
    std::optional<OutputSet> outputs_;
    Warnings losses_; ///< What the output lacks of the input.
    bool replaces_any_ = true;
};

/// The work of `make`, short of the commit.
void run_recipe(Job& job);

} // namespace sinew
