#include "recipe/batch_inputs.h"
#include "recipe/steps.h"

#include <sinew/files.h>
#include <sinew/threads.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <list>
#include <mutex>

namespace sinew {
namespace recipe {
namespace {

/// One recipe's place in a batch.
struct Entry {
    const Recipe* recipe = nullptr;
    OutputRecord record{}; ///< With what the output will have been made by.
    std::vector<std::filesystem::path> dependencies{};
    std::vector<std::filesystem::path> outputs{}; ///< Those that the recipe names.
    bool is_due = true;
};

/// Nothing where the file is bad, which its own job reports.
std::vector<std::string> sources_of(const std::filesystem::path& model, const Recipe& recipe,
                                    const BatchOptions& options) {
    try {
        LoadOptions reading = load_options(recipe.options);
        reading.extra_formats = options.make.extra_formats;
        return load(model, reading).sources;
    } catch (const std::exception&) {
        return {};
    }
}

/// Whether the output's record shows that this very recipe made it, and no file on either side has changed.
bool up_to_date(const Entry& entry, const BatchOptions& options) {
    const Recipe& recipe = *entry.recipe;
    const OutputRecord old = read_record(recipe.output);
    const auto is_source = [&old](const std::filesystem::path& path) { return old.sources.contains(real_path(path)); };
    const auto holds = [](const auto& file) { return is_unchanged(file.first, file.second); };
    const auto has_no_new_source = [&](const std::filesystem::path& model) {
        return std::ranges::all_of(sources_of(model, recipe, options), is_source, to_path);
    };
    return old.command == entry.record.command && old.options == entry.record.options &&
           old.input == entry.record.input && std::ranges::all_of(entry.dependencies, is_source) &&
           std::ranges::all_of(old.outputs, holds) && std::ranges::all_of(old.sources, holds) &&
           // A texture that was missing may have come since.
           (!old.misses_source ||
            (has_no_new_source(recipe.input) && std::ranges::all_of(entry.dependencies, has_no_new_source)));
}

Entry entry_for(const Recipe& recipe, std::vector<std::filesystem::path> read, const BatchOptions& options) {
    Entry entry{&recipe, {}, std::move(read), {recipe.output}};
    entry.dependencies.insert(entry.dependencies.end(), options.further_inputs.begin(), options.further_inputs.end());
    for (const auto& [name, value] : recipe.options) {
        if (find_option(name, in_any_task).type == OptionType::output_file) {
            entry.outputs.push_back(to_path(value));
        }
    }
    if (options.kind != BatchKind::single) {
        entry.record = {.command = command_of(recipe, options),
                        .options = "sinew " SINEW_VERSION "\n" + options.signature +
                                   recipes_to_json({&recipe, 1}, recipe.output),
                        .input = real_path(recipe.input)};
        entry.is_due = options.force || options.visits_all || !up_to_date(entry, options);
    }
    return entry;
}

/// An output that is there already might be an input's texture or buffer, so such inputs are loaded to see. Loading all
/// would make it slow to bring a few models up to date, and only a picture is likely to be used from afar.
void plan_side_files(std::span<const Entry> entries, const BatchOptions& options, OutputPlan& files) {
    const std::set<std::string> models = readable_extensions(options.make.extra_formats);
    std::set<std::filesystem::path> folders;
    bool replaces_pictures = false;
    for (const Entry& entry : entries) {
        for (const std::filesystem::path& output : entry.outputs) {
            if (std::error_code absent; std::filesystem::exists(output, absent)) {
                folders.insert(real_path(absolute_path(output).parent_path()));
                replaces_pictures = replaces_pictures || (entry.is_due && !models.contains(extension_of(output)));
            }
        }
    }
    for (const Entry& entry : entries) {
        const std::filesystem::path& input = entry.recipe->input;
        std::filesystem::path above = real_path(input);
        while (above.has_relative_path() && !folders.contains(above)) {
            above = above.parent_path();
        }
        if (replaces_pictures || folders.contains(above)) {
            files.add_input(input, sources_of(input, *entry.recipe, options));
        }
    }
}

/// Adds the folders that it makes to `made`, so that an interruption removes those that are still empty.
void make_folder_for(const std::filesystem::path& file, std::list<UnfinishedPath>& made) {
    std::error_code reported_on_writing;
    for (std::filesystem::path folder = file.parent_path();
         folder.has_relative_path() &&
         std::filesystem::symlink_status(folder, reported_on_writing).type() == std::filesystem::file_type::not_found;
         folder = folder.parent_path()) {
        made.emplace_back(folder);
    }
    std::filesystem::create_directories(file.parent_path(), reported_on_writing);
}

Outcome attempt(const Entry& entry, const BatchOptions& options, const MakeOptions& making, OutputPlan& files) {
    Job job(*entry.recipe, making, files);
    Outcome& outcome = job.outcome;
    if (!entry.is_due) {
        outcome.status = Status::skipped;
        return std::move(outcome);
    }
    const std::string input = to_utf8(outcome.input);
    try {
        if (options.kind != BatchKind::single) {
            job.keep_record(entry.record, entry.dependencies, options.force || options.kind == BatchKind::recipes);
        }
        for (const std::filesystem::path& output : entry.outputs) {
            const OutputFile trial(output); // A file that cannot be written shows now, rather than after the work.
        }
        options.work ? options.work(job) : run_recipe(job);
        job.commit();
        return std::move(outcome);
    } catch (const Error& error) {
        outcome.error = error;
    } catch (const std::bad_alloc&) {
        outcome.error.emplace(ErrorKind::limit, input + ": out of memory");
    } catch (const std::exception& error) {
        outcome.error.emplace(ErrorKind::failed, input + ": " + error.what());
    }
    outcome.status = Status::failed;
    return std::move(outcome);
}

std::vector<Outcome> run_entries(std::span<const Entry> entries, const BatchOptions& options, OutputPlan& files) {
    std::vector<Outcome> outcomes(entries.size());
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> cancelled = false;
    std::mutex telling;
    const auto take_entries = [&](const MakeOptions& making) {
        for (std::size_t i = next++; i < entries.size() && !cancelled; i = next++) {
            outcomes[i] = attempt(entries[i], options, making, files);
            if (outcomes[i].error && outcomes[i].error->kind() == ErrorKind::cancelled) {
                cancelled = true;
            } else if (const std::scoped_lock lock(telling); options.on_outcome) {
                options.on_outcome(outcomes[i]);
            }
        }
    };
    MakeOptions aside = options.make; // The caller hears of progress on its own thread alone.
    aside.progress = [&cancelled](std::string_view /*stage*/, float /*done*/) { return !cancelled; };
    const std::size_t threads = std::min<std::size_t>(entries.size(), options.jobs > 0 ? options.jobs : thread_count());
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < threads; ++i) {
        others.push_back(std::async(std::launch::async, take_entries, std::cref(aside)));
    }
    take_entries(options.make);
    for (std::future<void>& other : others) {
        other.get();
    }
    if (cancelled) {
        throw Error(ErrorKind::cancelled, "cancelled");
    }
    return outcomes;
}

} // namespace
} // namespace recipe

std::vector<Outcome> make_all(std::span<const Recipe> recipes, const BatchOptions& options) {
    using namespace recipe;
    const bool alone = options.kind == BatchKind::single;
    OutputPlan files;
    for (const auto& [file, role] : options.further_outputs) {
        files.add_output(file, role);
    }
    for (const std::filesystem::path& file : options.further_inputs) {
        files.add_input(file);
    }
    std::vector<Entry> entries;
    for (const Recipe& one : recipes) {
        entries.push_back(entry_for(one, plan_files(one, files, alone), options));
    }
    std::list<UnfinishedPath> folders;
    if (!alone) {
        plan_side_files(entries, options, files);
        for (const Entry& entry : entries) {
            for (const std::filesystem::path& output : entry.outputs) {
                make_folder_for(output, folders);
            }
        }
    }
    for (const auto& [file, role] : options.further_outputs) {
        if (!alone) {
            make_folder_for(file, folders);
        }
        const OutputFile trial(file);
    }
    return run_entries(entries, options, files);
}

} // namespace sinew
