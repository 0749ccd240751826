#include "batch.h"

#include "console.h"
#include "report_page.h"

#include <sinew/files.h>
#include <sinew/render.h>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sinew::cli {
namespace {

/// What the library refuses before it makes anything is a wrong call.
template <typename Work>
auto as_wrong_call(const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::bad_argument) {
            throw UsageError(error.what());
        }
        throw;
    }
}

/// Among several, the input's name leads each result, and an error does not end the command.
void tell(const Outcome& outcome, bool json, bool among_several) {
    for (const Warning& warning : outcome.warnings) {
        warn(to_string(warning));
    }
    if (outcome.error && among_several) {
        print_error(outcome.error->what());
    }
    if (json) {
        print(to_json(outcome));
        return;
    }
    for (const std::string& line : outcome.error ? std::vector<std::string>() : outcome.results) {
        print(among_several ? to_utf8(outcome.input) + ": " + line : line);
    }
}

} // namespace

void Batch::declare_running(Arguments& arguments) {
    arguments_ = arguments;
    Arguments many_files = arguments.section("Many files");
    many_files.add({"--jobs", "N", "Files at a time (default: one for each core)"}, jobs_, 1, 256);
    many_files.flag("--force", "Writes each output, even over one that is up to date or not Sinew's", force_);
    arguments.section("Checking").flag("--json", "Prints one line of JSON for each file", json_);
}

void Batch::declare(Arguments& arguments, const Argument& input, const std::string& extension) {
    input_name_ = input.names;
    default_extension_ = extension;
    arguments.add(input, inputs);
    arguments.add({"-o,--output", "OUT", "The file to write; its extension names the format"}, recipe.output);
    Arguments many_files = arguments.section("Many files");
    many_files.add({"--out-dir", "FOLDER", "Takes several inputs or folders, and writes each result here"}, folder_);
    many_files.add({"--to", "EXTENSION", fmt::format("The outputs' format (default: {})", extension)}, extension_);
    declare_running(arguments);
}

void Batch::declare_report(Arguments& arguments) {
    arguments.section("Checking")
        .add({"--report", "PAGE.html", "Writes a page with a picture and the quality of each, worst first"}, report_);
}

void Batch::declare_save_recipe(Arguments& arguments) {
    arguments.add({"--save-recipe", "FILE.json", "Also stores the job, for \"sinew make\" to repeat"}, recipe_file_);
}

Loader& Batch::loader() {
    return loader_ ? *loader_ : loader_.emplace(recipe.options);
}

BatchOptions Batch::options() {
    BatchOptions options{.force = force_, .visits_all = !report_.empty(), .jobs = jobs_.value_or(0)};
    options.further_inputs = dependencies;
    options.make.extra_formats = loader().formats;
    options.make.measure = json_ || !report_.empty();
    options.make.draw = render_preview;
    options.make.run_action = std::bind_front(run_action_words, std::ref(*loader().plugins));
    if (!report_.empty()) {
        if (extension_of(report_) != ".html" && extension_of(report_) != ".htm") {
            throw UsageError("--report writes an .html page");
        }
        options.further_outputs.emplace_back(report_, "--report");
        options.make.inspect = add_thumbnail;
    }
    if (!recipe_file_.empty()) {
        options.further_outputs.emplace_back(recipe_file_, "--save-recipe");
    }
    return options;
}

std::string Batch::signature() const {
    constexpr std::array<std::string_view, 4> change_nothing{"--force", "--jobs", "--json", "--out-dir"};
    std::string text;
    for (const auto& [name, value] : arguments_.value().given()) {
        if (name != input_name_ && std::ranges::count(change_nothing, name) == 0) {
            text += fmt::format("{} {}\n", name, value);
        }
    }
    return text;
}

std::vector<Recipe> Batch::planned_recipes(BatchOptions& options) const {
    if (recipe.output.empty() == folder_.empty()) {
        throw UsageError("give either -o OUT for one file, or --out-dir FOLDER for many");
    }
    options.kind = folder_.empty() ? BatchKind::single : BatchKind::folder;
    if (!folder_.empty()) {
        return as_wrong_call(
            [&] { return recipes_for(recipe, inputs, folder_, extension_.value_or(default_extension_), options); });
    }
    if (inputs.size() != 1) {
        throw UsageError(fmt::format("-o takes one input, not {}; --out-dir takes several", inputs.size()));
    }
    if (extension_ || jobs_ || force_) {
        throw UsageError("--to, --jobs and --force go with --out-dir");
    }
    if (std::error_code absent;
        !recipe_file_.empty() && std::filesystem::equivalent(inputs[0], recipe.output, absent)) {
        throw UsageError("--save-recipe: the output replaces the input, so the job could not be repeated");
    }
    std::vector<Recipe> one{recipe};
    one[0].input = inputs[0];
    return one;
}

void Batch::run() {
    BatchOptions planned = options();
    const std::vector<Recipe> recipes = planned_recipes(planned);
    run_planned(recipes, planned);
}

void Batch::run(const std::function<void(Job&)>& work, const std::function<void(const Recipe&)>& check) {
    BatchOptions planned = options();
    planned.work = work;
    planned.command = arguments_.value().command();
    planned.signature = signature();
    const std::vector<Recipe> recipes = planned_recipes(planned);
    if (check) {
        std::ranges::for_each(recipes, check);
    }
    run_planned(recipes, planned);
}

void Batch::run(std::span<const Recipe> recipes) {
    run_planned(recipes, options());
}

void Batch::write_report(std::vector<Outcome> outcomes) const {
    if (!report_.empty()) {
        write_file(report_, report_page(std::move(outcomes), report_));
    }
}

void Batch::run_planned(std::span<const Recipe> recipes, BatchOptions options) const {
    const bool single = options.kind == BatchKind::single;
    const auto write_own_files = [&](std::vector<Outcome> outcomes) {
        write_report(std::move(outcomes));
        if (!recipe_file_.empty()) {
            save_recipes(recipes, recipe_file_);
        }
    };
    if (single && !options.work) { // Within the job, they are committed with its output.
        options.work = [&](Job& job) {
            run_recipe(job);
            write_own_files({job.outcome});
        };
    }
    if (single && !json_) {
        options.make.progress = [](std::string_view stage, float done) {
            show_progress(stage, done);
            return true;
        };
    }
    std::size_t ended = 0;
    options.on_outcome = [&](const Outcome& outcome) {
        tell(outcome, json_, !single);
        ++ended;
        show_progress(fmt::format("{} of {}", ended, recipes.size()),
                      static_cast<float>(ended) / static_cast<float>(recipes.size()));
    };
    const std::vector<Outcome> outcomes = as_wrong_call([&] { return make_all(recipes, options); });
    if (single) {
        if (const std::optional<Error>& error = outcomes[0].error) {
            write_report(outcomes);
            throw Error(*error);
        }
        return;
    }
    write_own_files(outcomes);
    const auto count = [&outcomes](Status status) { return std::ranges::count(outcomes, status, &Outcome::status); };
    if (!json_) {
        print(fmt::format("{} written, {} up to date, {} failed", count(Status::written), count(Status::skipped),
                          count(Status::failed)));
    }
    if (count(Status::failed) > 0) {
        throw Error(ErrorKind::failed, fmt::format("{} of {} files failed", count(Status::failed), outcomes.size()));
    }
}

} // namespace sinew::cli
