// sinew convert, bind, rig and animate, which each fill in a recipe, and sinew make, which reads them from files.
#include "batch.h"
#include "commands.h"
#include "console.h"

#include <sinew/files.h>

#include <fmt/ranges.h>

#include <algorithm>

namespace sinew::cli {
namespace {

struct TaskCall {
    Batch batch;
    std::vector<std::string> motions;
    std::vector<std::string> props;
    std::vector<std::string> garments;
};

std::vector<RecipeItem> parse_items(const std::vector<std::string>& words, OptionUse use) {
    std::vector<RecipeItem> items;
    for (const std::string& word : words) {
        try {
            items.push_back(parse_item(word, use));
        } catch (const Error& error) {
            throw UsageError(word + ": " + error.what());
        }
    }
    return items;
}

void run_task(TaskCall& call) {
    Recipe& recipe = call.batch.recipe;
    std::vector<std::filesystem::path>& inputs = call.batch.inputs;
    if (recipe.task == Task::animate && call.motions.empty()) {
        std::transform(inputs.begin() + 1, inputs.end(), std::back_inserter(call.motions), to_utf8);
        inputs.resize(1);
        if (call.motions.empty() && call.props.empty() && call.garments.empty()) {
            throw UsageError("give a character and then a motion: a file, or a name that `sinew motions` lists");
        }
    }
    recipe.motions = parse_items(call.motions, on_motion);
    recipe.props = parse_items(call.props, on_prop);
    recipe.garments = parse_items(call.garments, on_garment);
    call.batch.run();
}

void add_task(Arguments& program, Task task, const std::string& help, const Argument& input,
              const std::string& footer) {
    const auto call = std::make_shared<TaskCall>();
    call->batch.recipe.task = task;
    Arguments arguments = program.subcommand(std::string(to_string(task)), help);
    call->batch.declare(arguments, input, "glb");
    call->batch.declare_save_recipe(arguments);
    if (task == Task::animate) {
        arguments.section("Motions").add({"--motion", "MOTION", "A motion; may repeat. Every FILE is then a character"},
                                         call->motions);
    }
    if (task != Task::bind) {
        Arguments dressing = arguments.section("Props and garments");
        dressing.add({"--hold", "FILE[=SOCKET]", "Puts a rigid prop in the right hand, or that socket; may repeat"},
                     call->props);
        dressing.add({"--wear", "FILE", "Adds a garment that was modelled on this body; may repeat"}, call->garments);
    }
    arguments.add_options(call->batch.recipe.options, use_of(task));
    call->batch.declare_report(arguments);
    arguments.footer(footer);
    arguments.on_run([call] { run_task(*call); });
}

/// The options that only a motion, a prop or a garment takes.
std::string item_options_help() {
    std::string text;
    for (const auto& [use, owner] :
         {std::pair(on_motion, "a motion"), std::pair(on_prop, "a prop"), std::pair(on_garment, "a garment")}) {
        std::string lines;
        for (const Option& option : all_options()) {
            if ((option.uses & use) != 0 && (option.uses & in_animate) == 0) {
                const std::string value = option.type == OptionType::choice
                                              ? fmt::format("{}", fmt::join(option.choices, "|"))
                                              : option.value;
                lines += fmt::format("  +{:31}{}\n", option.name + (value.empty() ? "" : "=" + value), option.help);
            }
        }
        text += lines.empty() ? "" : fmt::format("Only after {}:\n{}", owner, lines);
    }
    return text;
}

OptionValues plugin_options(const Recipe& recipe) {
    OptionValues values = recipe.options;
    std::erase_if(values, [](const auto& given) { return given.first != "plugins" && given.first != "set"; });
    return values;
}

void make_files(Batch& batch) {
    std::vector<Recipe> recipes;
    for (const std::filesystem::path& path : batch.inputs) {
        const RecipeFile file = load_recipes(path);
        for (const Warning& warning : file.warnings) {
            warn(to_string(warning));
        }
        recipes.insert(recipes.end(), file.recipes.begin(), file.recipes.end());
    }
    for (const Recipe& recipe : recipes) {
        batch.recipe.options = plugin_options(recipe);
        if (batch.recipe.options != plugin_options(recipes.front())) {
            throw UsageError(R"(recipes that differ in "plugins" or "set" cannot be made in one run)");
        }
    }
    batch.run(recipes);
}

} // namespace

void add_making(Arguments& program) {
    add_task(program, Task::animate, "Plays motions on a character, and rigs it first if it has no skeleton",
             {"FILE", "", "The character, then its motions: files, or names that `sinew motions` lists", true},
             "One motion may have options of its own, as in walk+in-place or dance.fbx+trim=1:3+loop+speed=2.\n" +
                 item_options_help() + "Example: sinew animate hero.obj walk dance.fbx -o hero.glb --preview hero.gif");
    add_task(program, Task::rig, "Fits a skeleton to a mesh, and gives the mesh skin weights",
             {"MESH", "", "The character", true}, "Example: sinew rig hero.obj --height 1.8 --centre -o hero.glb");
    add_task(program, Task::bind, "Gives a mesh skin weights for a skeleton of yours",
             {"MESH", "", "The mesh to bind", true},
             "Example: sinew bind hero.obj --skeleton skeleton.glb -o hero.glb");
    add_task(program, Task::convert, "Writes a model in another format, or finishes it for an engine",
             {"FILE", "", "The model or motion", true}, "Example: sinew convert hero.fbx --influences 4 -o hero.glb");

    const auto batch = std::make_shared<Batch>();
    Arguments arguments = program.subcommand("make", "Runs saved recipes, and makes again only what has changed");
    arguments.add({"RECIPE", "", "Files from --save-recipe or the viewer, or your own", true}, batch->inputs);
    batch->declare_running(arguments);
    batch->declare_report(arguments);
    arguments.footer("Example: sinew make cast.json");
    arguments.on_run([batch] { make_files(*batch); });
}

} // namespace sinew::cli
