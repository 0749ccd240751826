// Running a recipe: load, rig, dress, animate, finish, measure and write.
#pragma once

#include <sinew/dressing.h>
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
    std::optional<Quality> quality{};    ///< Of the output, with `MakeOptions::measure`, where it has a skeleton.
    std::optional<RigReport> fit{};      ///< Where the job made the skeleton.
    std::vector<std::uint8_t> picture{}; ///< A PNG, where `MakeOptions::inspect` drew one.
    Files files{};                       ///< What a job in memory wrote.
};

/// What the front end brings. Nothing here changes what is written.
struct MakeOptions {
    Progress progress{};
    /// Tried after the built-in formats. Plugins supply these.
    std::span<const Format> extra_formats{};
    bool measure = false;
    /// Draws the film of the "preview" option, such as with `render_to_file`. Without it, that option is an error.
    std::function<Warnings(const Scene&, Index clip, const std::filesystem::path&, const Progress&)> draw{};
    /// Is shown the finished character before it is written.
    std::function<void(const Scene&, Outcome&)> inspect{};
};

/// Writes all the recipe's outputs together, or throws and writes none.
Outcome make(const Recipe& recipe, const MakeOptions& options = {});

/// The same from and to memory, with the built-in formats. It touches no disk.
Outcome make(const Recipe& recipe, const Files& files, const MakeOptions& options = {});

/// A character that is rigged, dressed and animated, but not yet finished.
struct Assembly {
    Scene scene{};
    std::optional<RigReport> fit{};   ///< Where the skeleton was fitted.
    Index first_new_clip = 0;         ///< The clips before it came with the input.
    std::vector<std::string> loops{}; ///< The clips that were made to loop.
    std::vector<std::string> results{};
    Warnings warnings{};
    std::vector<PropReport> props{}; ///< In the recipe's order, as are the garments.
    std::vector<GarmentReport> garments{};
};

/// The steps of `make` up to finishing, for a program that shows the character. It writes nothing.
[[nodiscard]] Assembly assemble(const Recipe& recipe, const MakeOptions& options = {});

/// As `sinew animate --json` prints it.
[[nodiscard]] std::string to_json(const Outcome& outcome);

} // namespace sinew
