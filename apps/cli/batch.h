// Running a command on one file with -o, or on many with --out-dir.
#pragma once

#include "batch_plan.h"
#include "job.h"

namespace sinew::cli {

class Batch {
public:
    /// Adds the positional inputs under `input`'s name, -o, the options for many files, and the `Loader`'s.
    /// `extension`, such as "glb", is that of the outputs in --out-dir unless --to says otherwise.
    void declare(Arguments& arguments, const Argument& input, const std::string& extension);

    /// Adds --strict and --report, for a command that calls `review`.
    void declare_checks(Arguments& arguments);

    /// Adds --preview, for a command that draws to `Outcome::preview`.
    void declare_preview(Arguments& arguments, const std::string& help);

    /// The positional arguments. A command may take those that are no inputs out of it before `run`.
    std::vector<std::filesystem::path> inputs;

    /// Further files that the outputs are made from. A change in one makes them all out of date.
    std::vector<std::filesystem::path> dependencies;

    /// A further file that the command writes, as `option` asks, unless `file` is empty. The only input that it may
    /// replace is `updates`. Call it before `run`.
    void also_writes(const std::string& option, const std::filesystem::path& file,
                     const std::filesystem::path& updates = {});

    /// Adds a marker file or a joint map to `dependencies`, with the warnings of what was `ignored` in it. Call it
    /// after `also_writes`: it throws where the file would be written again without that.
    void has_read(const std::filesystem::path& file, const Warnings& ignored);

    /// Whether --out-dir was given.
    [[nodiscard]] bool many() const { return !folder_.empty(); }

    [[nodiscard]] Loader& loader() { return loader_; }

    /// Checks the plan of the outputs, then calls `work` for each input. With many, it goes on after a failure, and
    /// throws at the end.
    void run(const std::function<void(Job&)>& work);

private:
    void plan_preview();
    [[nodiscard]] BatchCall describe_call() const;
    [[nodiscard]] Outcome attempt(const std::function<void(Job&)>& work, const PlannedFile& file);
    void write_report(std::vector<Outcome> outcomes) const;
    void run_one(const std::function<void(Job&)>& work);
    void run_many(const std::function<void(Job&)>& work);

    std::optional<Arguments> arguments_;
    std::string input_name_;
    BatchCall call_;
    Warnings warnings_; ///< Of the files that all jobs share.
    Loader loader_;
    OutputPlan plan_;
    std::vector<std::filesystem::path> further_outputs_;
    std::filesystem::path output_;
    std::filesystem::path folder_;
    std::string default_extension_;
    std::optional<std::string> extension_;
    std::optional<int> jobs_;
    std::filesystem::path preview_;
    std::filesystem::path report_;
    bool strict_ = false;
    bool force_ = false;
    bool json_ = false;
};

} // namespace sinew::cli
