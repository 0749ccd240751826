#include "platform/fail.h"
#include "recipe/step_cache.h"
#include "recipe/steps.h"

#include <sinew/animation.h>
#include <sinew/files.h>

#include <algorithm>

namespace sinew {
namespace recipe {
namespace {

/// Calls `visit(option, value)` for each option of the recipe and its items. Throws for one that does not exist.
void each_option(const Recipe& recipe, const std::function<void(const Option&, const std::string&)>& visit) {
    const auto visit_all = [&visit](const OptionValues& values, unsigned uses) {
        for (const auto& [name, value] : values) {
            visit(find_option(name, uses), value);
        }
    };
    visit_all(recipe.options, in_any_task);
    for (const auto& [items, use] : {std::pair(&recipe.motions, on_motion), std::pair(&recipe.props, on_prop),
                                     std::pair(&recipe.garments, on_garment)}) {
        for (const RecipeItem& item : *items) {
            visit_all(item.options, use);
        }
    }
}

Plan checked_plan(const Recipe& recipe) {
    each_option(recipe, [](const Option& /*option*/, const std::string& /*value*/) {});
    Plan plan = read_plan(recipe.options);
    if (!plan.body.empty() && (!plan.skeleton.empty() || plan.method)) {
        fail(ErrorKind::bad_argument,
             "--from brings its own skeleton and weights, so it goes with neither --skeleton nor --method");
    }
    return plan;
}

void check_outputs(const Recipe& recipe, const Plan& plan) {
    if (recipe.output.empty()) {
        fail(ErrorKind::bad_argument, R"({}: its recipe names no "output")", to_utf8(recipe.input));
    }
    check_finishing(recipe, plan);
    if (const std::string film = extension_of(plan.preview);
        !plan.preview.empty() && film != ".gif" && film != ".webp" && film != ".mp4") {
        fail(ErrorKind::bad_argument, "--preview writes a .gif, .webp or .mp4");
    }
}

Warnings run_actions(const Job& job, const std::vector<std::string>& actions, Scene& scene) {
    Warnings warnings;
    for (const std::string& action : actions) {
        if (!job.options.run_action) {
            fail(ErrorKind::unsupported, "{}: the plugin action \"{}\" cannot run here", to_utf8(job.recipe.input),
                 action);
        }
        Job::naming(job.recipe.input,
                    [&] { append(warnings, job.options.run_action(action, scene, job.options.progress)); });
    }
    return warnings;
}

/// `character` is that of the assembly's scene. It finds the body when it is first asked, so after rigging and
/// dressing.
void assemble(Job& job, const Plan& plan, Assembly& assembly, Character& character) {
    age_cache(job);
    const RigOptions edits = load_edits(job, plan);
    std::vector<MotionSource> motions = load_motions(job, plan); // First, so that a slip in a name costs no rigging.
    Wardrobe wardrobe = load_wardrobe(job, plan);
    assembly.scene = job.load();
    if (!plan.first_actions.empty()) {
        job.warn(cached_change(
            job, "actions", [&] { return rigging_key(job.recipe); }, assembly.scene,
            [&] { return run_actions(job, plan.first_actions, assembly.scene); }));
    }
    rig_step(job, plan, edits, assembly);
    job.outcome.fit = assembly.fit;
    if (plan.finish.height && is_dressed(job.recipe)) {
        assembly.scale = size_bare_body(job, plan, assembly.scene);
    } else if (plan.finish.height && !motions.empty()) { // Gaits and springs depend on the size.
        const float before = bounds(assembly.scene, default_pose(assembly.scene)).size().y;
        Job::naming(job.recipe.input, [&] { finish(assembly.scene, {.height = plan.finish.height}); });
        assembly.scale = *plan.finish.height / before;
    }
    put_on_garments(job, std::move(wardrobe.garments), assembly.scale, assembly);
    add_motions(job, plan, std::move(motions), character, assembly);
    hand_out_props(job, plan, wardrobe.props, assembly);
    job.warn(run_actions(job, plan.last_actions, assembly.scene));
    assembly.clips.resize(assembly.scene.clips.size());
    if (plan.sockets || !wardrobe.props.empty() || !plan.last_actions.empty()) { // They change the nodes.
        character = Character(assembly.scene);
    }
}

/// Voices its doubts. Gives nothing for a model without a skeleton, or with a crowd's worth of joints.
std::optional<Quality> try_measuring(Job& job, const Character& character, Index first_clip) {
    try {
        const std::optional<RigReport>& fit = job.outcome.fit;
        Quality quality = measure_quality(character, {fit ? &*fit : nullptr, first_clip, job.options.progress});
        job.warn(quality.warnings);
        return quality;
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::failed && error.kind() != ErrorKind::limit) {
            throw;
        }
        return std::nullopt;
    }
}

void measure_output(Job& job, const Scene& scene, const std::vector<std::string>& loops) {
    job.outcome.quality = try_measuring(job, scene, 0);
    for (std::size_t i = 0; job.outcome.quality && i < scene.clips.size(); ++i) {
        job.outcome.quality->clips[i].loops |= std::ranges::any_of(loops, [&](const std::string& name) {
            return scene.clips[i].name == name || scene.clips[i].name == name + "-loop";
        });
    }
}

void refuse_doubts(const Outcome& outcome) {
    if (const auto doubts = std::ranges::count(outcome.warnings, WarningKind::unsure, &Warning::kind); doubts > 0) {
        fail(ErrorKind::failed, "{}: {} is not written, as --strict allows no doubt and there {}",
             to_utf8(outcome.input), to_utf8(outcome.output), doubts == 1 ? "is one" : fmt::format("are {}", doubts));
    }
}

} // namespace

std::vector<std::filesystem::path> files_read(const Recipe& recipe) {
    std::vector<std::filesystem::path> files;
    each_option(recipe, [&files](const Option& option, const std::string& value) {
        if (option.type == OptionType::input_file && std::ranges::count(option.choices, value) == 0) {
            files.push_back(to_path(value));
        }
    });
    std::ranges::transform(recipe.motions, std::back_inserter(files), motion_file);
    for (const std::vector<RecipeItem>* items : {&recipe.props, &recipe.garments}) {
        std::ranges::transform(*items, std::back_inserter(files), to_path, &RecipeItem::source);
    }
    std::erase(files, std::filesystem::path());
    return files;
}

std::vector<std::filesystem::path> plan_files(const Recipe& recipe, OutputPlan& files, bool alone) {
    const Plan plan = checked_plan(recipe);
    check_outputs(recipe, plan);
    const std::string whose = alone ? "" : " of " + to_utf8(recipe.input);
    const auto add = [&](const std::filesystem::path& file, const char* role, const std::filesystem::path& updates) {
        if (!file.empty()) {
            files.add_output(file, role + whose, updates);
        }
    };
    add(plan.save_markers, "--save-markers", plan.markers);
    add(plan.save_map, "--save-map", plan.map);
    add(plan.preview, alone ? "--preview" : "the preview", {});
    std::vector<std::filesystem::path> read = files_read(recipe);
    for (const std::filesystem::path& file : read) {
        files.add_input(file);
    }
    files.add_input(recipe.input);
    add(recipe.output, "the output", alone ? recipe.input : std::filesystem::path());
    return read;
}

} // namespace recipe

void run_recipe(Job& job) {
    using namespace recipe;
    const Plan plan = checked_plan(job.recipe);
    check_outputs(job.recipe, plan);
    if (!plan.preview.empty() && (!job.options.draw || job.in_memory())) {
        fail(ErrorKind::unsupported, "{}: a preview cannot be drawn here", to_utf8(plan.preview));
    }
    Assembly assembly;
    Character character(assembly.scene);
    assemble(job, plan, assembly, character);
    const bool has_motions = !job.recipe.motions.empty();
    const bool measures = job.options.measure || plan.strict;
    if (!measures && (assembly.fit || has_motions)) {
        static_cast<void>(try_measuring(job, character, has_motions ? assembly.first_new_clip : 0));
    }
    const std::vector<GarmentFile> garments = garment_files(job, plan, assembly);
    const Scene filmed = plan.preview.empty() ? Scene() : assembly.scene;
    finishing_step(job, plan, character, assembly);
    Scene& finished = assembly.scene;
    if (measures) {
        measure_output(job, finished, assembly.loops);
    }
    if (job.options.inspect) {
        job.options.inspect(finished, job.outcome);
    }
    if (plan.strict) {
        refuse_doubts(job.outcome);
    }
    write_garments(job, plan, finished, garments);
    writing_step(job, plan, std::move(finished));
    if (!plan.preview.empty()) {
        const Index clip = assembly.first_new_clip < std::ssize(filmed.clips) ? assembly.first_new_clip : none;
        Job::naming(job.recipe.input,
                    [&] { job.warn_of_others(job.options.draw(filmed, clip, plan.preview, job.options.progress)); });
    }
}

Assembly assemble(const Recipe& recipe, const MakeOptions& options) {
    Recipe unwritten = recipe;
    std::erase_if(unwritten.options, [](const auto& given) {
        return find_option(given.first, in_any_task).type == OptionType::output_file;
    });
    OutputPlan files;
    Job job(unwritten, options, files);
    Assembly assembly;
    Character character(assembly.scene);
    recipe::assemble(job, recipe::checked_plan(unwritten), assembly, character);
    assembly.results = std::move(job.outcome.results);
    assembly.warnings = std::move(job.outcome.warnings);
    return assembly;
}

Outcome make(const Recipe& recipe, const MakeOptions& options) {
    OutputPlan files;
    recipe::plan_files(recipe, files, true);
    Job job(recipe, options, files);
    run_recipe(job);
    job.commit();
    return std::move(job.outcome);
}

Outcome make(const Recipe& recipe, const Files& files, const MakeOptions& options) {
    Job job(recipe, options, files);
    run_recipe(job);
    return std::move(job.outcome);
}

} // namespace sinew
