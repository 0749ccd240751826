// Running a recipe: load, rig, dress, animate, finish, measure and write.
#pragma once

#include <sinew/formats.h>
#include <sinew/quality.h>
#include <sinew/recipe.h>

namespace sinew {

/// Files in memory, by their names with forward slashes.
using Files = std::map<std::string, std::vector<std::uint8_t>>;

enum class Status { written, skipped, failed };

/// What became of one recipe.
struct Outcome {
    std::filesystem::path input{};
    std::filesystem::path output{};
    std::filesystem::path preview{};
    Status status = Status::written;
    std::optional<Error> error{};       ///< Where it failed.
    std::vector<std::string> results{}; ///< Lines for people, such as "rigged with 52 joints".
    Warnings warnings{};
    std::optional<Quality> quality{}; ///< Of the output, with `MakeOptions::measure`, where it has a skeleton.
    std::optional<RigReport> fit{};   ///< Where the job made the skeleton.
    Files files{};                    ///< What a job in memory wrote.
};

/// What the front end brings. Nothing here changes what is written.
struct MakeOptions {
    Progress progress{};
    /// Tried after the built-in formats. Plugins supply these.
    std::span<const Format> extra_formats{};
    bool measure = false;
    /// Draws the film of the "preview" option, as `render_preview` does. Without it, that option is an error.
    std::function<Warnings(const Scene&, Index clip, const std::filesystem::path&, const Progress&)> draw{};
    /// Is shown the finished character before it is written.
    std::function<void(const Scene&, Outcome&)> inspect{};
};

/// Writes all the recipe's outputs together, or throws and writes none.
Outcome make(const Recipe& recipe, const MakeOptions& options = {});

/// The same from and to memory, with the built-in formats. It touches no disk.
Outcome make(const Recipe& recipe, const Files& files, const MakeOptions& options = {});

/// As `sinew animate --json` prints it.
[[nodiscard]] std::string to_json(const Outcome& outcome);

} // namespace sinew
