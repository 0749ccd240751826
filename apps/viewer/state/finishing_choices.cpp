#include "finishing_choices.h"

#include "letter_case.h"

#include <algorithm>

namespace sinew::viewer {
namespace {

/// The position of what was chosen among the flag's values, which are in the order of their enumeration.
std::optional<int> position_chosen(const Finishing& chosen, const std::string& flag) {
    for (const FinishingChoice& choice : finishing_choices()) {
        if (choice.flag == flag && chosen.contains(flag)) {
            return static_cast<int>(std::ranges::find(choice.values, chosen.at(flag)) - choice.values.begin());
        }
    }
    return std::nullopt;
}

template <typename Choice>
void choose(const Finishing& chosen, const std::string& flag, std::optional<Choice>& option) {
    if (const std::optional<int> position = position_chosen(chosen, flag)) {
        if constexpr (std::is_enum_v<Choice>) {
            option = chosen.at(flag) == "keep" ? std::nullopt : std::optional(static_cast<Choice>(*position));
        } else {
            option = static_cast<Choice>(std::stoi(chosen.at(flag)));
        }
    }
}

void choose(const Finishing& chosen, const std::string& flag, bool& option) {
    option = chosen.contains(flag) ? chosen.at(flag) == "yes" : option;
}

bool is_gltf(const std::filesystem::path& path) {
    return extension_of(path) == ".glb" || extension_of(path) == ".gltf";
}

} // namespace

const std::vector<FinishingChoice>& finishing_choices() {
    static const std::vector<FinishingChoice> choices{
        {"for", "Engine", {"godot", "unity", "unreal", "web"}},
        {"rest", "Rest pose", {"t", "a", "keep"}},
        {"names", "Joint names", {"mixamo", "unreal", "godot", "vrm", "keep"}},
        {"root", "Root joint", {"yes", "no"}},
        {"centre", "On the origin", {"yes", "no"}},
        {"drop-ends", "Drop ends", {"yes", "no"}},
        {"fps", "Frame rate", {"24", "30", "60"}},
        {"influences", "Influences", {"1", "2", "3", "4", "8"}},
        {"max-texture", "Largest image", {"512", "1024", "2048", "4096"}},
        {"compress", "Compress", {"yes", "no"}}};
    return choices;
}

Finishing finishing_for(const Finishing& chosen, const std::filesystem::path& path) {
    Finishing valid;
    for (const FinishingChoice& choice : finishing_choices()) {
        const auto found = chosen.find(choice.flag);
        if (found != chosen.end() && std::ranges::count(choice.values, found->second) > 0) {
            valid.insert(*found);
        }
    }
    if (!is_gltf(path)) {
        valid.erase("compress");
    }
    if (extension_of(path) == ".vrm") { // It has rules of its own.
        valid.erase("for");
        valid.erase("rest");
    }
    return valid;
}

Warnings save_finished(Scene scene, const Finishing& chosen, std::vector<std::string> loops,
                       const std::filesystem::path& path, SaveOptions options) {
    const Finishing valid = finishing_for(chosen, path);
    std::optional<Engine> engine = extension_of(path) == ".vrm" ? std::optional(Engine::vrm) : std::nullopt;
    choose(valid, "for", engine);
    FinishOptions steps = engine ? options_for(*engine, scene) : FinishOptions();
    choose(valid, "rest", steps.rest);
    choose(valid, "names", steps.names);
    if (valid.contains("names") && !steps.names) {
        steps.root_name.clear();
    }
    choose(valid, "root", steps.root);
    choose(valid, "centre", steps.centre);
    choose(valid, "drop-ends", steps.drop_ends);
    choose(valid, "fps", steps.fps);
    choose(valid, "influences", steps.influences);
    choose(valid, "max-texture", steps.max_texture);
    Warnings warnings;
    if (steps != FinishOptions()) {
        steps.loops = std::move(loops);
        warnings = finish(scene, steps).warnings;
    }
    options.compress = is_gltf(path) && engine == Engine::web;
    choose(valid, "compress", options.compress);
    if (options.compress) {
        optimize_vertex_order(scene);
    }
    const Warnings lost = engine == Engine::vrm ? save_avatar(scene, path) : save(scene, path, options);
    warnings.insert(warnings.end(), lost.begin(), lost.end());
    return warnings;
}

} // namespace sinew::viewer
