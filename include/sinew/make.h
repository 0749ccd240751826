// Running a recipe: load, rig, dress, animate, finish, measure and write.
#pragma once

#include <sinew/dressing.h>
#include <sinew/formats.h>
#include <sinew/quality.h>
#include <sinew/recipe.h>

#include <any>
#include <memory>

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

/// What the slow steps of the last few jobs gave, so that a program that edits a recipe does not load, rig and retarget
/// again what has not changed. It notices a change to a file that the recipe names, but not to a texture or a buffer.
/// One job uses it at a time, and only `make` reads its members.
struct StepCache {
    struct Entry {
        std::any result{};
        int age = 0;
    };
    std::map<std::string, Entry> entries{};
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
    /// Runs the plugin actions of "run-first" and "run-last", as `run_action_words` does. Without it, they are errors.
    std::function<Warnings(std::string_view action, Scene&, const Progress&)> run_action{};
    std::shared_ptr<StepCache> cache{};
};

/// Writes all the recipe's outputs together, or throws and writes none.
Outcome make(const Recipe& recipe, const MakeOptions& options = {});

/// The same from and to memory, with the built-in formats. It touches no disk.
Outcome make(const Recipe& recipe, const Files& files, const MakeOptions& options = {});

/// The source of a motion that changes the input's own clips where they stand, and adds none.
inline constexpr std::string_view own_clips = "@own";

/// Where a clip comes from.
struct ClipSource {
    Index motion = none; ///< Of the recipe's. With `none`, it is the input's own and unchanged.
    Index clip = 0;      ///< Of that motion's clips, or of the input's.
    float seconds = 0;   ///< Its length there.
};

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
    RigOptions edits{};              ///< Those that were made: the recipe's own, or its marker file's.
    float scale = 1;                 ///< By which the "height" option has scaled it since it was rigged.
    std::vector<ClipSource> clips{}; ///< One for each of the scene's.
};

/// The steps of `make` up to finishing, for a program that shows the character. It writes nothing.
[[nodiscard]] Assembly assemble(const Recipe& recipe, const MakeOptions& options = {});

/// As `sinew animate --json` prints it.
[[nodiscard]] std::string to_json(const Outcome& outcome);

} // namespace sinew
