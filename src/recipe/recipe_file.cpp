// The recipe file. docs/reference/recipes.md describes it. Every version that was ever written must still open.
#include "motion/retargeting/joint_map_file.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/unicode.h"
#include "recipe/plan.h"
#include "rigging/corrections/marker_file.h"

#include <sinew/files.h>

#include <fmt/ranges.h>

#include <algorithm>

namespace sinew {
namespace {

constexpr StoredFormat recipe_format{.noun = "recipe", .tag = "sinew-recipe", .version = 1};
constexpr std::array all_tasks{Task::convert, Task::bind, Task::rig, Task::animate};

struct ItemList {
    const char* key;
    std::vector<RecipeItem> Recipe::*items;
    OptionUse use;
};

constexpr std::array<ItemList, 3> item_lists{{{"motions", &Recipe::motions, on_motion},
                                              {"hold", &Recipe::props, on_prop},
                                              {"wear", &Recipe::garments, on_garment}}};

bool is_path_value(const Option& option, const std::string& value) {
    return (option.type == OptionType::input_file || option.type == OptionType::output_file) &&
           std::ranges::count(option.choices, value) == 0;
}

class RecipeReader {
public:
    explicit RecipeReader(const std::filesystem::path& file) : folder_(file.parent_path()) {}

    RecipeFile read(const Json& root) {
        if (!root.is_object()) {
            root.fail("a recipe must be an object");
        }
        const Recipe shared = with_members(root, {}, true);
        const Json cast = root["cast"];
        if (cast.size() > limits::cast_members) {
            cast.fail(fmt::format("has more members than the limit of {}", limits::cast_members), ErrorKind::limit);
        }
        for (const Json& member : cast ? cast.items() : std::vector{root}) {
            if (!member.is_object()) {
                member.fail("must be an object");
            }
            file_.recipes.push_back(cast ? with_members(member, shared, false) : shared);
            if (file_.recipes.back().input.empty()) {
                member.fail(R"(a recipe needs an "input")");
            }
        }
        return std::move(file_);
    }

private:
    /// Lists and single values are interchangeable.
    static std::vector<Json> as_list(const Json& value) {
        if (value.is_array()) {
            return value.items();
        }
        return value ? std::vector{value} : std::vector<Json>();
    }

    /// Gives an error the place of `value`.
    template <typename Work>
    static auto at(const Json& value, const Work& work) {
        try {
            return work();
        } catch (const Error& error) {
            value.fail(error.what());
        }
    }

    /// A backslash counts as a slash, so that a recipe that was typed on Windows opens anywhere.
    [[nodiscard]] std::filesystem::path path_of(std::string text) const {
        std::ranges::replace(text, '\\', '/');
        return text.empty() ? std::filesystem::path() : folder_ / to_path(text);
    }

    [[nodiscard]] std::string with_folder(const Option& option, const std::string& value) const {
        return is_path_value(option, value) ? to_utf8(path_of(value)) : value;
    }

    static std::string scalar_text(const Json& value) {
        if (value.is_object() || value.is_array()) {
            value.fail("must be a text, a number, true or false");
        }
        return value.is_text() ? std::string(value.text()) : value.raw();
    }

    void read_option(const Json& object, std::string_view key, const Json& value, unsigned uses, OptionValues& values) {
        const Option* option = option_named(key, uses);
        if (option == nullptr) {
            constexpr std::size_t most_named = 20; // Finding a member's place searches the whole document.
            if (file_.warnings.size() < most_named) {
                warn(file_.warnings, WarningKind::unused, "{}: the member {} is ignored, as it names no option",
                     object.place(), json_string(key.substr(0, 80)));
            }
            return;
        }
        std::vector<std::string> texts;
        for (const Json& one : as_list(value)) {
            texts.push_back(scalar_text(one));
        }
        if (!option->repeats && texts.size() > 1) { // Such as "lod": [0.5, 0.2].
            if (option->type != OptionType::text) {
                value.fail("takes one value, not a list");
            }
            texts = {fmt::format("{}", fmt::join(texts, ","))};
        }
        OptionValues checked;
        for (const std::string& text : texts) {
            at(value, [&] { set_option(checked, *option, text); });
        }
        values.erase(option->name);
        for (const auto& [name, text] : checked) {
            values.emplace(name, with_folder(*option, text));
        }
    }

    RecipeItem read_item(const Json& entry, OptionUse use) {
        const Json source = entry.is_object() ? entry["source"] : entry;
        const std::string word(source.text());
        if (word.empty()) {
            source.fail("must name a file or a motion");
        }
        RecipeItem item =
            entry.is_object() ? RecipeItem{word} : at(entry, [&] { return parse_item(word, use, folder_); });
        for (auto& [name, value] : item.options) {
            const Option* option = option_named(name, use);
            value = option != nullptr ? with_folder(*option, value) : value;
        }
        if (use != on_motion || recipe::names_file(to_path(item.source))) {
            item.source = to_utf8(path_of(item.source));
        }
        for (const auto& [key, value] : entry.members()) {
            if (key == "map" && value.is_object()) {
                const JointMapFile inside = read_joint_map(value);
                item.map = inside.map;
                append(file_.warnings, inside.warnings);
            } else if (key != "source") {
                read_option(entry, key, value, use, item.options);
            }
        }
        return item;
    }

    static Task read_task(const Json& value) {
        for (const Task task : all_tasks) {
            if (value.text("animate") == to_string(task)) {
                return task;
            }
        }
        value.fail("must be convert, bind, rig or animate");
    }

    void read_markers_member(const Json& object, const Json& value, Recipe& recipe) {
        recipe.edits.reset();
        read_option(object, "markers", value.is_object() ? Json() : value, in_any_task, recipe.options);
        if (value.is_object()) {
            const MarkerFile inside = read_marker_file(value);
            recipe.edits = inside;
            append(file_.warnings, inside.warnings);
        }
    }

    Recipe with_members(const Json& object, Recipe recipe, bool is_root) {
        for (const auto& [key, value] : object.members()) {
            const std::span lists(item_lists); // Its iterators are no pointers with any standard library.
            const auto list = std::ranges::find(lists, key, &ItemList::key);
            if (list != lists.end()) {
                if (as_list(value).size() > limits::recipe_items) {
                    value.fail(fmt::format("is longer than the limit of {}", limits::recipe_items), ErrorKind::limit);
                }
                (recipe.*list->items).clear();
                for (const Json& entry : as_list(value)) {
                    (recipe.*list->items).push_back(read_item(entry, list->use));
                }
            } else if (key == "input" || key == "output") {
                (key == "input" ? recipe.input : recipe.output) = path_of(std::string(value.text()));
            } else if (key == "task") {
                recipe.task = read_task(value);
            } else if (key == "markers") {
                read_markers_member(object, value, recipe);
            } else if (!is_root || (key != "format" && key != "version" && key != "cast")) {
                read_option(object, key, value, in_any_task, recipe.options);
            }
        }
        return recipe;
    }

    std::filesystem::path folder_;
    RecipeFile file_;
};

/// Each key with its value as JSON.
using Members = std::vector<std::pair<std::string, std::string>>;

std::string object_text(const Members& members, std::string_view before, std::string_view between,
                        std::string_view after) {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : members) {
        pairs.push_back(fmt::format("{}: {}", json_string(key), value));
    }
    return fmt::format("{{{}{}{}}}", before, fmt::join(pairs, between), after);
}

std::string indented(std::string_view text) {
    std::string out;
    for (const char letter : text.substr(0, text.find_last_not_of('\n') + 1)) {
        out += letter == '\n' ? std::string("\n  ") : std::string(1, letter);
    }
    return out;
}

class RecipeWriter {
public:
    explicit RecipeWriter(const std::filesystem::path& file)
        : file_(file), folder_(absolute_path(file).parent_path()) {}

    [[nodiscard]] Members members(const Recipe& recipe) const {
        Members all;
        if (recipe.task != Task::animate) {
            all.emplace_back("task", json_string(to_string(recipe.task)));
        }
        all.emplace_back("input", path_text(recipe.input));
        all.emplace_back("output", path_text(recipe.output));
        for (const ItemList& list : item_lists) {
            std::vector<std::string> items;
            for (const RecipeItem& item : recipe.*list.items) {
                items.push_back(item_text(item, list.use));
            }
            if (!items.empty()) {
                all.emplace_back(list.key, fmt::format("[\n    {}\n  ]", fmt::join(items, ",\n    ")));
            }
        }
        add_options(recipe.options, in_any_task, recipe.edits ? "markers" : "", all);
        if (recipe.edits) {
            all.emplace_back("markers", indented(marker_file_text(*recipe.edits, file_)));
        }
        return all;
    }

private:
    [[nodiscard]] std::string path_text(const std::filesystem::path& path) const {
        if (path.empty()) {
            return json_string("");
        }
        const std::filesystem::path whole = absolute_path(path);
        std::filesystem::path way = whole.lexically_relative(folder_);
        if (way.empty() || *way.begin() == "..") { // The system takes ".." from where a link leads.
            way = (real_path(whole.parent_path()) / whole.filename()).lexically_relative(real_path(folder_));
        }
        return json_string(to_generic_utf8(way.empty() ? whole : way));
    }

    /// In the table's order. `replaced` is left out.
    void add_options(const OptionValues& values, unsigned uses, std::string_view replaced, Members& all) const {
        OptionValues checked;
        for (const auto& [name, value] : values) {
            set_option(checked, find_option(name, uses), value);
        }
        for (const Option& option : all_options()) {
            const bool is_bare = option.type == OptionType::flag || option.type == OptionType::number ||
                                 option.type == OptionType::whole_number;
            std::vector<std::string> texts;
            for (auto [given, end] = checked.equal_range(option.name); given != end; ++given) {
                const std::string& value = given->second;
                const std::string text = is_path_value(option, value) ? path_text(to_path(value)) : json_string(value);
                texts.push_back(is_bare ? value : text);
            }
            if (!texts.empty() && (option.uses & uses) != 0 && option.name != replaced) {
                all.emplace_back(option.name, option.repeats ? fmt::format("[{}]", fmt::join(texts, ", ")) : texts[0]);
            }
        }
    }

    [[nodiscard]] std::string item_text(const RecipeItem& item, OptionUse use) const {
        const bool is_file = use != on_motion || recipe::names_file(to_path(item.source));
        Members all{{"source", is_file ? path_text(to_path(item.source)) : json_string(item.source)}};
        add_options(item.options, use, item.map.empty() ? "" : "map", all);
        if (!item.map.empty()) {
            all.emplace_back("map", indented(indented(joint_map_text(item.map))));
        }
        const bool is_plain = all.size() == 1 && all[0].second.find_first_of("+=") == std::string::npos;
        return is_plain ? all[0].second : object_text(all, "", ", ", "");
    }

    std::filesystem::path file_;
    std::filesystem::path folder_;
};

} // namespace

RecipeFile load_recipes(const std::filesystem::path& file) {
    return RecipeReader(file).read(open_stored(file, recipe_format)->root());
}

RecipeFile recipes_from_json(std::string_view json, const std::filesystem::path& file) {
    const std::unique_ptr<JsonDocument> document =
        parse_stored({reinterpret_cast<const std::uint8_t*>(json.data()), json.size()}, file, recipe_format);
    if (document->root().is_object() && (document->root()["format"] || document->root()["version"])) {
        check_stored(document->root(), recipe_format);
    }
    return RecipeReader(file).read(document->root());
}

std::string recipes_to_json(std::span<const Recipe> recipes, const std::filesystem::path& file) {
    std::vector<Members> cast;
    for (const Recipe& recipe : recipes) {
        cast.push_back(RecipeWriter(file).members(recipe));
    }
    Members shared{{"format", json_string(recipe_format.tag)}, {"version", std::to_string(recipe_format.version)}};
    for (const auto& member : cast.empty() ? Members() : cast.front()) {
        if (std::ranges::all_of(cast, [&](const Members& own) { return std::ranges::count(own, member) > 0; })) {
            shared.push_back(member);
        }
    }
    if (cast.size() != 1) {
        std::vector<std::string> lines;
        for (Members& own : cast) {
            std::erase_if(own, [&](const auto& member) { return std::ranges::count(shared, member) > 0; });
            lines.push_back(indented(object_text(own, "", ", ", "")));
        }
        shared.emplace_back("cast", fmt::format("[\n    {}\n  ]", fmt::join(lines, ",\n    ")));
    }
    return object_text(shared, "\n  ", ",\n  ", "\n") + "\n";
}

void save_recipes(std::span<const Recipe> recipes, const std::filesystem::path& file) {
    write_file(file, recipes_to_json(recipes, file));
}

} // namespace sinew
