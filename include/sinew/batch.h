// Making many recipes at once, and only those that have changed.
#pragma once

#include <sinew/job.h>

namespace sinew {

enum class BatchKind {
    single,  ///< One recipe, which is always made. Its output may replace its input.
    recipes, ///< What is up to date is skipped. The user has named the outputs, so they replace what is there.
    folder,  ///< The same, but the outputs' names follow from the inputs', so they replace only what Sinew wrote.
};

struct BatchOptions {
    MakeOptions make{};
    BatchKind kind = BatchKind::recipes;
    bool force = false;      ///< Makes everything, and replaces whatever is in the way.
    bool visits_all = false; ///< Makes what is up to date too.
    int jobs = 0;            ///< Recipes at a time. With 0, one for each thread.
    /// Is told of each recipe as it ends, on any thread, but one at a time.
    std::function<void(const Outcome&)> on_outcome{};
    /// Files that the caller writes besides, each with its role for messages.
    std::vector<std::pair<std::filesystem::path, std::string>> further_outputs{};
    /// Files besides the recipes' own on which every output depends.
    std::vector<std::filesystem::path> further_inputs{};

    /// In place of `run_recipe`, for a command of the caller's own. `command` and `signature` then name it and all its
    /// options, and an output is up to date only while they stay the same.
    std::function<void(Job&)> work{};
    std::string command{};
    std::string signature{};
};

/// Throws `bad_argument`, before anything is made, for a recipe that makes no sense or files that clash. After that a
/// recipe that fails does not stop the others, and only `cancelled` is thrown. Returns an outcome for each recipe.
std::vector<Outcome> make_all(std::span<const Recipe> recipes, const BatchOptions& options = {});

/// A copy of `shared` for each input, with its output in `folder`. A folder among the inputs stands for every model in
/// and below it, and its tree is repeated. What the same command has made of one of the inputs is no input. The
/// "preview" of `shared` is a folder for GIFs, or has {} for each output's name.
[[nodiscard]] std::vector<Recipe> recipes_for(const Recipe& shared, std::span<const std::filesystem::path> inputs,
                                              const std::filesystem::path& folder, const std::string& extension,
                                              const BatchOptions& options = {});

} // namespace sinew
