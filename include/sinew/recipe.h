// A whole job as data: what to read, what to do with it, and what to write. docs/reference/recipes.md describes its
// file.
#pragma once

#include <sinew/finishing.h>
#include <sinew/options.h>
#include <sinew/retarget.h>
#include <sinew/rig.h>

namespace sinew {

/// A motion, a prop or a garment.
struct RecipeItem {
    std::string source{};   ///< A file, or the name of a motion.
    OptionValues options{}; ///< Its own, which win over the recipe's.
    JointMap map{};         ///< For a motion: wins over the "map" option.

    bool operator==(const RecipeItem&) const = default;
};

struct Recipe {
    std::filesystem::path input{};
    std::vector<RecipeItem> motions{};
    std::filesystem::path output{};
    OptionValues options{};
    Task task = Task::animate;
    std::vector<RecipeItem> props{};
    std::vector<RecipeItem> garments{};
    /// What a person changed about the rig, as a marker file holds it. It wins over the "markers" option.
    std::optional<RigOptions> edits{};
};

/// Reads an item as the command line spells it: "walk+in-place+speed=2", or for a prop "helmet.glb=head". A file in
/// `folder` whose name happens to end like an option comes first. Throws `bad_argument`.
[[nodiscard]] RecipeItem parse_item(std::string_view word, OptionUse use, const std::filesystem::path& folder = {});

/// What options by name mean to the single steps. Each throws `bad_argument`.
[[nodiscard]] LoadOptions load_options(const OptionValues& values);
[[nodiscard]] RetargetOptions motion_options(const OptionValues& values);
[[nodiscard]] FinishOptions finish_options(std::optional<Engine> engine, const OptionValues& values,
                                           const Scene& scene);

struct RecipeFile {
    std::vector<Recipe> recipes{}; ///< One, or a whole cast.
    Warnings warnings{};           ///< One for each unknown member.
};

/// Reads a recipe file of this or any earlier release. Its paths are relative to the file. Throws `bad_input` with the
/// place of what is wrong, or `unsupported` for a later version.
[[nodiscard]] RecipeFile load_recipes(const std::filesystem::path& file);

/// The same from memory, where "format" and "version" may be left out. `file` is not opened.
[[nodiscard]] RecipeFile recipes_from_json(std::string_view json, const std::filesystem::path& file = "recipe");

/// The text of a recipe file that will lie at `file`. What all the recipes share is written once.
[[nodiscard]] std::string recipes_to_json(std::span<const Recipe> recipes,
                                          const std::filesystem::path& file = "recipe");

void save_recipes(std::span<const Recipe> recipes, const std::filesystem::path& file);

} // namespace sinew
