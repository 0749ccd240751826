// Running a command on one file with -o, on many with --out-dir, or on recipes, and saying how it went.
#pragma once

#include "arguments.h"
#include "loader.h"

#include <sinew/batch.h>

namespace sinew::cli {

class Batch {
public:
    /// Adds --jobs, --force and --json.
    void declare_running(Arguments& arguments);

    /// Adds those, the positional inputs under `input`'s name, -o, and the options for many files. `extension`, such as
    /// "glb", is that of the outputs in --out-dir unless --to says otherwise.
    void declare(Arguments& arguments, const Argument& input, const std::string& extension);

    void declare_report(Arguments& arguments);
    void declare_save_recipe(Arguments& arguments);

    /// The positional arguments. A command may take those that are no inputs out of it before `run`.
    std::vector<std::filesystem::path> inputs;

    /// What all the inputs share.
    Recipe recipe;

    /// Further files that the outputs are made from. A change in one makes them all out of date.
    std::vector<std::filesystem::path> dependencies;

    /// Starts the plugins on the first call, as `recipe` asks.
    [[nodiscard]] Loader& loader();

    /// Makes `recipe` for each input. With many, it goes on after a failure, and throws at the end.
    void run();

    /// The same with other work. `check` sees each recipe beforehand.
    void run(const std::function<void(Job&)>& work, const std::function<void(const Recipe&)>& check = {});

    /// Makes what has changed of these.
    void run(std::span<const Recipe> recipes);

private:
    [[nodiscard]] BatchOptions options();
    [[nodiscard]] std::vector<Recipe> planned_recipes(BatchOptions& options) const;
    [[nodiscard]] std::string signature() const;
    void run_planned(std::span<const Recipe> recipes, BatchOptions options) const;
    void write_report(std::vector<Outcome> outcomes) const;

    std::optional<Arguments> arguments_;
    std::optional<Loader> loader_;
    std::string input_name_;
    std::filesystem::path folder_;
    std::string default_extension_;
    std::optional<std::string> extension_;
    std::optional<int> jobs_;
    std::filesystem::path report_;
    std::filesystem::path recipe_file_;
    bool force_ = false;
    bool json_ = false;
};

} // namespace sinew::cli
