// A recipe's options as the steps take them.
#pragma once

#include <sinew/dressing.h>
#include <sinew/finishing.h>
#include <sinew/motions.h>
#include <sinew/recipe.h>

namespace sinew::recipe {

/// Its defaults are the options' defaults.
struct Plan {
    LoadOptions load{};
    bool plugins = true;
    std::vector<std::string> plugin_variables{};
    std::vector<std::string> first_actions{};
    std::vector<std::string> last_actions{};

    std::filesystem::path skeleton{};
    std::filesystem::path body{};
    std::optional<BindMethod> method{};

    RigOptions rig{};
    std::filesystem::path skeleton_template{}; ///< A file, or a built-in template's name.
    std::filesystem::path markers{};
    std::filesystem::path save_markers{};

    PropOptions prop{};
    bool sockets = false;
    bool hide_skin = false;
    bool split_garments = false;

    RetargetOptions motion{};
    MotionSettings settings{};
    std::vector<std::string> clips{};
    std::string clip_name{};
    bool drop_clip = false;
    std::filesystem::path cues{};
    std::filesystem::path map{};
    std::filesystem::path save_map{};

    std::optional<Engine> engine{};
    FinishOptions finish{};
    std::vector<std::string> kept_clips{};
    std::vector<std::pair<std::string, std::string>> renamed_clips{};
    std::optional<float> time{};
    std::optional<int> max_joints{};
    bool left_handed = false;
    bool optimize = false;

    bool split_clips = false;
    std::vector<float> lods{};
    std::vector<float> lod_joints{};   ///< Empty, or one for each level.
    std::vector<float> lod_textures{}; ///< The same.
    std::vector<LicenceTerm> terms{};
    std::optional<VrmVersion> vrm_version{};
    std::optional<bool> compress{};

    bool strict = false;
    std::filesystem::path preview{};
};

/// `start` with each of `values` applied. Throws `bad_argument`, which names the option.
[[nodiscard]] Plan read_plan(const OptionValues& values, Plan start = {});

/// Whether a motion's or a template's word is a file, and not a name.
[[nodiscard]] bool names_file(const std::filesystem::path& word);

} // namespace sinew::recipe
