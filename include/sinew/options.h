// The one table of a job's options. The command's flags, a recipe's JSON, Python's keywords and the export panels are
// all read from it.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace sinew {

/// What a recipe does with its input: the command of the same name. `animate` rigs a bare mesh first.
enum class Task { convert, bind, rig, animate };

/// Options by their names, each with its value as the command line spells it: {{"for", "godot"}, {"root", "true"}}.
using OptionValues = std::multimap<std::string, std::string, std::less<>>;

enum class OptionType { flag, number, whole_number, choice, text, input_file, output_file };

/// Where an option may stand. Several are joined with |.
enum OptionUse : unsigned {
    in_convert = 1U << 0U,
    in_bind = 1U << 1U,
    in_rig = 1U << 2U,
    in_animate = 1U << 3U,
    in_any_task = in_convert | in_bind | in_rig | in_animate, ///< A recipe takes these whatever its task.
    on_motion = 1U << 4U,
    on_prop = 1U << 5U,
    on_garment = 1U << 6U,
    on_finish = 1U << 7U, ///< It is one of `FinishOptions`.
};

struct Option {
    std::string name{}; ///< Such as "in-place". Python spells it `in_place`.
    OptionType type = OptionType::flag;
    std::string value{}; ///< What the help calls the value, such as "METRES".
    std::string help{};
    std::string section{}; ///< The heading under which it is listed, such as "Finishing".
    unsigned uses = 0;
    bool repeats = false;
    std::string fallback{}; ///< Its default, or empty where it has none or the engine decides.
    double least = 0;       ///< Of a number.
    double most = 0;
    std::vector<std::string> choices{}; ///< The words of a choice, or those that may stand in place of a file.
    std::string alias{};                ///< Another spelling of the name.
};

[[nodiscard]] std::span<const Option> all_options();

/// The option of that name for one of these uses. Throws `bad_argument`, listing those that there are.
[[nodiscard]] const Option& find_option(std::string_view name, unsigned uses);

/// The same, but null where there is none.
[[nodiscard]] const Option* option_named(std::string_view name, unsigned uses);

[[nodiscard]] OptionUse use_of(Task task);
[[nodiscard]] std::string_view to_string(Task task);

/// Replaces the option's value, or adds one if it `repeats`. Throws `bad_argument` for a value that it does not take.
void set_option(OptionValues& values, const Option& option, std::string_view value);

} // namespace sinew
