// The steps of `make`, in their order.
#pragma once

#include "recipe/plan.h"

#include <sinew/job.h>

namespace sinew::recipe {

/// One of the recipe's motions, found and loaded.
struct MotionSource {
    Plan plan{};                  ///< The recipe's options, and the motion's own over them.
    std::filesystem::path path{}; ///< Or the name of a built-in motion.
    bool built_in = false;        ///< Its scene is then made for each character.
    Scene scene{};
    std::string key_poses{}; ///< The text of a `.motion` file, which is played anew on each character.
    std::vector<Index> clips{};
};

/// The file that a motion stands for, or nothing for a built-in one.
[[nodiscard]] std::filesystem::path motion_file(const RecipeItem& motion);

/// Each source is a file, one of the user's motions or a built-in one, in that order.
[[nodiscard]] std::vector<MotionSource> load_motions(Job& job, const Plan& plan);

/// What a person has corrected, in the recipe or in its marker file.
[[nodiscard]] RigOptions load_edits(Job& job, const Plan& plan);

/// Gives the joints that the markers name, or number as "#7", new places in the bind pose. No other node moves, nor
/// does the surface. Joints keep their axes, and clips their turns.
void move_joints(Scene& scene, std::span<const Marker> markers);

/// Gives the character its skeleton and skin, as the recipe's task says.
void rig_step(Job& job, const Plan& plan, const RigOptions& edits, Assembly& assembly);

/// The recipe's props and garments, loaded.
struct Wardrobe {
    std::vector<Scene> props{};
    std::vector<Garment> garments{};
};

[[nodiscard]] Wardrobe load_wardrobe(Job& job, const Plan& plan);

[[nodiscard]] bool is_dressed(const Recipe& recipe);

/// Gives a character its height before it is dressed, so that the skeleton is the same whatever it wears and a prop
/// keeps its metres. Returns the factor.
float size_bare_body(Job& job, const Plan& plan, Scene& scene);

/// The character has been rigged, and then scaled by `factor`.
void put_on_garments(Job& job, std::vector<Garment> garments, float factor, Assembly& assembly);

void hand_out_props(Job& job, const Plan& plan, std::span<const Scene> props, Assembly& assembly);

/// A garment that gets a file of its own.
struct GarmentFile {
    std::string name{};
    std::vector<std::string> nodes{};
};

[[nodiscard]] std::vector<GarmentFile> garment_files(Job& job, const Plan& plan, const Assembly& assembly);

void add_motions(Job& job, const Plan& plan, std::vector<MotionSource> motions, const Character& character,
                 Assembly& assembly);

/// Whether a moment of a clip becomes the default pose, as it does for a format that holds no clips.
[[nodiscard]] bool writes_one_pose(const Recipe& recipe, const Plan& plan);

/// How many joints `--keep-joints` has left, and at what cost.
[[nodiscard]] std::string joints_text(const Scene& scene, const FinishReport& report);

/// Throws `bad_argument` where the options do not suit the output's format.
void check_finishing(const Recipe& recipe, const Plan& plan);

/// Gives the scene the clips, the rest pose, the names and the sizes that were asked for. That ends `character`'s use.
void finishing_step(Job& job, const Plan& plan, Character& character, Assembly& assembly);

/// Saves a finished scene, with the files of its clips and its levels of detail.
void writing_step(Job& job, const Plan& plan, Scene scene);

void write_garments(Job& job, const Plan& plan, const Scene& finished, std::span<const GarmentFile> garments);

/// Every file that the recipe names besides its input, and reads.
[[nodiscard]] std::vector<std::filesystem::path> files_read(const Recipe& recipe);

/// Checks the recipe, and adds its inputs and outputs to `files`. `alone`, the output may replace the input. Returns
/// its `files_read`.
std::vector<std::filesystem::path> plan_files(const Recipe& recipe, OutputPlan& files, bool alone);

} // namespace sinew::recipe
