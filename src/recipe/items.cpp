// Motions, props and garments as the command line spells them.
#include "motion/named_motions.h"
#include "recipe/option_rows.h"
#include "recipe/plan.h"

#include <sinew/files.h>
#include <sinew/motions.h>

#include <algorithm>

namespace sinew {
namespace {

/// Takes "loop", "no-springs" or "speed=2", where that names an option.
bool take_item_option(std::string_view text, OptionUse use, OptionValues& values) {
    const std::size_t equals = text.find('=');
    const bool negated = equals == std::string_view::npos && text.starts_with("no-");
    const Option* option = option_named(negated ? text.substr(3) : text.substr(0, equals), use);
    if (option == nullptr || (equals == std::string_view::npos && option->type != OptionType::flag)) {
        return false;
    }
    OptionValues one;
    try {
        set_option(one, *option,
                   equals != std::string_view::npos ? text.substr(equals + 1) : (negated ? "false" : "true"));
    } catch (const Error& error) {
        throw Error(error.kind(), "+" + option->name + ": " + error.what());
    }
    if (option->repeats || !values.contains(option->name)) { // They are read from the last to the first.
        values.insert(values.lower_bound(option->name), *one.begin());
    }
    return true;
}

} // namespace

bool recipe::names_file(const std::filesystem::path& word) {
    return word.has_extension() || word.has_parent_path();
}

RecipeItem parse_item(std::string_view word, OptionUse use, const std::filesystem::path& folder) {
    RecipeItem item{std::string(word)};
    const auto is_file = [&] {
        std::error_code absent;
        return std::filesystem::is_regular_file(folder / to_path(item.source), absent);
    };
    for (std::size_t plus = word.rfind('+'); plus != std::string::npos && !is_file(); plus = item.source.rfind('+')) {
        const std::string text = item.source.substr(plus + 1);
        if (take_item_option(text, use, item.options)) {
            item.source.erase(plus);
            continue;
        }
        const std::string first = item.source.substr(0, item.source.find('+'));
        if (use == on_motion && find_named_motion(first) != nullptr &&
            (text.find('=') != std::string::npos || !to_path(text).has_extension())) {
            const Option& option = find_option(text.substr(0, text.find('=')), use);
            throw Error(ErrorKind::bad_argument, "+" + option.name + " takes a value, after an equals sign");
        }
        if (const std::string name = text.substr(0, text.find('='));
            use != on_motion && to_path(first.substr(0, first.find('='))).has_extension() &&
            name.find_first_of("./\\") == std::string::npos) {
            throw Error(ErrorKind::bad_argument,
                        "+" + find_option(name, use).name + " takes a value, after an equals sign");
        }
        break;
    }
    if (const std::size_t equals = item.source.rfind('='); use == on_prop && equals != std::string::npos &&
                                                           !is_file() &&
                                                           to_path(item.source.substr(0, equals)).has_extension()) {
        item.options.emplace("socket", item.source.substr(equals + 1));
        item.source.erase(equals);
    }
    return item;
}

} // namespace sinew
