#include "recipe/step_cache.h"

#include "recipe/steps.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::recipe {
namespace {

constexpr int oldest_entry = 3; // Jobs. Each may leave a copy of the character.

/// The recipe without what comes after its motions.
Recipe before_finishing(const Recipe& recipe) {
    Recipe alone = recipe;
    if (!recipe.options.contains("height")) { // A dressed body's size depends on how it will be finished.
        alone.output.clear();
        alone.props.clear();
        std::erase_if(alone.options, [](const auto& given) {
            const Option& option = find_option(given.first, in_any_task);
            return (option.section == "Finishing" || option.section == "Sizes and files" ||
                    option.section == "Clips") &&
                   (option.uses & on_motion) == 0 && option.name != "influences";
        });
    }
    return alone;
}

} // namespace

std::string cache_key(const Recipe& recipe) {
    std::string key = recipes_to_json({&recipe, 1});
    std::vector<std::filesystem::path> files = files_read(recipe);
    files.push_back(recipe.input);
    for (const std::filesystem::path& file : files) {
        std::error_code absent;
        const auto time = std::filesystem::last_write_time(file, absent).time_since_epoch().count();
        key += fmt::format(" {} {}", time, std::filesystem::file_size(file, absent));
    }
    return key;
}

std::string rigging_key(const Recipe& recipe) {
    Recipe early{.input = recipe.input, .options = recipe.options, .edits = recipe.edits};
    std::erase_if(early.options, [](const auto& given) {
        const Option& option = find_option(given.first, in_any_task);
        return (option.section != "Reading" && option.section != "Rigging") || option.name == "run-last";
    });
    if (early.edits) {
        early.edits->corrections.weights.clear();
    } else if (!early.options.contains("markers")) {
        early.edits.emplace();
    }
    return cache_key(early);
}

std::string garments_key(const Recipe& recipe) {
    Recipe dressed = before_finishing(recipe);
    dressed.motions.clear();
    return cache_key(dressed);
}

std::string motion_key(const Recipe& recipe, std::size_t motion) {
    const auto may_name_a_clip = [](const auto& given) {
        const Option* option = option_named(given.first, on_motion);
        return option != nullptr && option->type == OptionType::text && option->name != "trim" &&
               option->name != "name" && option->name != "clip";
    };
    Recipe alone = before_finishing(recipe);
    alone.motions.resize(motion + 1);
    if (std::ranges::none_of(alone.motions.back().options, may_name_a_clip) &&
        std::ranges::none_of(alone.options, may_name_a_clip)) {
        alone.motions.erase(alone.motions.begin(), alone.motions.end() - 1);
    }
    return cache_key(alone);
}

void age_cache(const Job& job) {
    if (job.options.cache) {
        for (auto& [key, entry] : job.options.cache->entries) {
            ++entry.age;
        }
        std::erase_if(job.options.cache->entries, [](const auto& kept) { return kept.second.age > oldest_entry; });
    }
}

} // namespace sinew::recipe
