// How an export is finished for an engine. Each choice is a flag of the command.
#pragma once

#include <sinew/finishing.h>

#include <map>

namespace sinew::viewer {

/// By flag, without its dashes: {"for", "godot"}, {"root", "no"}. What is absent is left to the engine's preset.
using Finishing = std::map<std::string, std::string>;

struct FinishingChoice {
    const char* flag;
    const char* label;
    std::vector<std::string> values; ///< A switch has "yes" and "no".
};

[[nodiscard]] const std::vector<FinishingChoice>& finishing_choices();

/// The choices that apply to a file of that name, and have one of their values.
[[nodiscard]] Finishing finishing_for(const Finishing& chosen, const std::filesystem::path& path);

/// Finishes and writes the scene, as the command does with those flags. `loops` names the clips that are known to loop.
Warnings save_finished(Scene scene, const Finishing& chosen, std::vector<std::string> loops,
                       const std::filesystem::path& path, SaveOptions options);

} // namespace sinew::viewer
