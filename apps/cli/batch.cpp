#include "batch.h"

#include "console.h"
#include "letter_case.h"

#include <sinew/files.h>
#include <sinew/threads.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <list>
#include <mutex>
#include <set>

namespace sinew::cli {
namespace {

/// Tells of each file as it ends. Threads share it.
class BatchLog {
public:
    BatchLog(std::size_t total, bool json) : total_(total), json_(json) { show_progress("", 0); }

    void add(const Outcome& outcome) {
        const std::scoped_lock lock(lock_);
        ++counts_[static_cast<std::size_t>(outcome.status)];
        if (outcome.status == Status::failed) {
            print_error(outcome.error);
        }
        if (json_) {
            print(json_line(outcome));
        } else {
            for (const std::string& line : outcome.results) {
                print(to_utf8(outcome.input) + ": " + line);
            }
        }
        const std::size_t ended = counts_[0] + counts_[1] + counts_[2];
        show_progress(fmt::format("{} of {}", ended, total_), static_cast<float>(ended) / static_cast<float>(total_));
    }

    /// Throws where any file failed.
    void finish() const {
        const auto [written, skipped, failed] = counts_;
        if (!json_) {
            print(fmt::format("{} written, {} up to date, {} failed", written, skipped, failed));
        }
        if (failed > 0) {
            throw Error(ErrorKind::failed, fmt::format("{} of {} files failed", failed, total_));
        }
    }

private:
    std::size_t total_;
    bool json_;
    std::mutex lock_;
    std::array<std::size_t, 3> counts_{};
};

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

/// A clash among the names on the command line is a wrong call.
void as_wrong_call(const std::function<void()>& add_to_plan) {
    try {
        add_to_plan();
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

} // namespace

void Batch::declare(Arguments& arguments, const Argument& input, const std::string& extension) {
    arguments_ = arguments;
    input_name_ = input.names;
    default_extension_ = extension;
    arguments.add(input, inputs);
    arguments.add({"-o,--output", "OUT", "The file to write; its extension names the format"}, output_);
    Arguments many_files = arguments.section("Many files");
    many_files.add({"--out-dir", "FOLDER", "Takes several inputs or folders, and writes each result here"}, folder_);
    many_files.add({"--to", "EXTENSION", fmt::format("The outputs' format (default: {})", extension)}, extension_);
    many_files.add({"--jobs", "N", "Files at a time (default: one for each core)"}, jobs_, 1, 256);
    many_files.flag("--force", "Writes each output, even over one that is up to date or not Sinew's", force_);
    arguments.section("Checking").flag("--json", "Prints one line of JSON for each file", json_);
    loader_.declare(arguments);
}

void Batch::declare_checks(Arguments& arguments) {
    Arguments checking = arguments.section("Checking");
    checking.flag("--strict", "Fails on any doubt, and leaves the old output alone", strict_);
    checking.add({"--report", "PAGE.html", "Writes a page with a picture and the quality of each, worst first"},
                 report_);
}

void Batch::declare_preview(Arguments& arguments, const std::string& help) {
    arguments.section("Checking").add({"--preview", "FILM", help}, preview_);
}

void Batch::plan_preview() {
    const std::string extension = extension_of(preview_);
    const bool is_film = extension == ".gif" || extension == ".webp" || extension == ".mp4";
    const bool has_slot = to_utf8(preview_.filename()).find("{}") != std::string::npos;
    if (!is_film && (has_slot || !many())) {
        throw UsageError("--preview writes a .gif, .webp or .mp4");
    }
    if (!many()) {
        also_writes("--preview", preview_);
    } else if (is_film && !has_slot) {
        throw UsageError("with --out-dir, --preview names a folder, or has {} for each name, as in previews/{}.webp");
    }
}

void Batch::also_writes(const std::string& option, const std::filesystem::path& file,
                        const std::filesystem::path& updates) {
    if (file.empty()) {
        return;
    }
    if (many()) {
        throw UsageError(option + " names one file, so it goes with -o and not with --out-dir");
    }
    as_wrong_call([&] { plan_.add_output(file, option, updates); });
    further_outputs_.push_back(file);
}

void Batch::has_read(const std::filesystem::path& file, const Warnings& ignored) {
    dependencies.push_back(file);
    for (const Warning& warning : ignored) {
        warn(to_string(warnings_.emplace_back(warning)));
    }
    for (const std::filesystem::path& further : further_outputs_) {
        refuse_loss_in_place(file, further, ignored);
    }
}

BatchCall Batch::describe_call() const {
    constexpr std::array<std::string_view, 5> change_nothing{"--force", "--jobs", "--json", "--out-dir", "--report"};
    const Arguments& arguments = arguments_.value();
    std::multiset<std::filesystem::path> files(inputs.begin(), inputs.end());
    std::string options = "sinew " SINEW_VERSION;
    for (const auto& [name, value] : arguments.given()) {
        if (const auto file = name == input_name_ ? files.find(to_path(value)) : files.end(); file != files.end()) {
            files.erase(file);
        } else if (std::ranges::count(change_nothing, name) == 0) {
            options += fmt::format("\n{} {}", name, value);
        }
    }
    return {arguments.command(), options, dependencies, force_};
}

void Batch::run(const std::function<void(Job&)>& work) {
    if (output_.empty() == folder_.empty()) {
        throw UsageError("give either -o OUT for one file, or --out-dir FOLDER for many");
    }
    if (!preview_.empty()) {
        plan_preview();
    }
    if (!report_.empty()) {
        if (extension_of(report_) != ".html" && extension_of(report_) != ".htm") {
            throw UsageError("--report writes an .html page");
        }
        as_wrong_call([&] { plan_.add_output(report_, "--report"); });
    }
    for (const std::filesystem::path& file : dependencies) {
        as_wrong_call([&] { plan_.add_input(file); });
    }
    many() ? run_many(work) : run_one(work);
}

/// A wrong call is wrong for every file, and is thrown on.
Outcome Batch::attempt(const std::function<void(Job&)>& work, const PlannedFile& file) {
    Job job(loader_, file.input, file.output, plan_, many() || json_);
    job.checks = {.measures = json_ || strict_ || !report_.empty(), .draws = !report_.empty(), .strict = strict_};
    Outcome& outcome = job.outcome;
    outcome.preview = file.preview;
    outcome.warnings = warnings_;
    try {
        if (many()) {
            job.join(call_);
        } else {
            // A file that cannot be written shows now, rather than after the work.
            for (const std::filesystem::path& further : further_outputs_) {
                const OutputFile trial(further);
            }
            static_cast<void>(OutputFile(output_));
        }
        work(job);
        if (!many()) {
            write_report({outcome});
        }
        job.commit();
        return std::move(outcome);
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        outcome.error = error.what();
    } catch (const std::bad_alloc&) {
        outcome.error = to_utf8(job.input) + ": out of memory";
    } catch (const std::exception& error) {
        outcome.error = to_utf8(job.input) + ": " + error.what();
    }
    outcome.status = Status::failed;
    return std::move(outcome);
}

void Batch::write_report(std::vector<Outcome> outcomes) const {
    if (!report_.empty()) {
        write_file(report_, report_page(std::move(outcomes), report_));
    }
}

void Batch::run_one(const std::function<void(Job&)>& work) {
    if (inputs.size() != 1) {
        throw UsageError(fmt::format("-o takes one input, not {}; --out-dir takes several", inputs.size()));
    }
    if (extension_ || jobs_ || force_) {
        throw UsageError("--to, --jobs and --force go with --out-dir");
    }
    as_wrong_call([&] {
        plan_.add_input(inputs.front());
        plan_.add_output(output_, "the output", inputs.front());
    });
    if (!report_.empty()) {
        const OutputFile trial(report_);
    }
    const Outcome outcome = attempt(work, {inputs.front(), output_, preview_});
    if (json_) {
        print(json_line(outcome));
    }
    if (outcome.status == Status::failed) {
        write_report({outcome});
        throw Error(ErrorKind::failed, outcome.error);
    }
}

void Batch::run_many(const std::function<void(Job&)>& work) {
    call_ = describe_call();
    const LoadOptions options = loader_.options();
    std::vector<PlannedFile> plan =
        plan_batch(inputs, folder_, extension_.value_or(default_extension_), options.extra_formats, call_.command);
    for (PlannedFile& file : plan) {
        file.preview = preview_.empty() ? preview_ : preview_of(file.output, folder_, preview_);
        file.is_due = force_ || !report_.empty() || !up_to_date(file, call_, options);
    }
    as_wrong_call([&] { add_batch(plan_, plan, folder_, options); });
    std::list<UnfinishedPath> folders;
    for (const PlannedFile& file : plan) {
        make_folder_for(file.output, folders);
        make_folder_for(file.preview, folders);
    }
    if (!report_.empty()) {
        make_folder_for(report_, folders);
        const OutputFile trial(report_);
    }
    BatchLog log(plan.size(), json_);
    std::vector<Outcome> outcomes(report_.empty() ? 0 : plan.size());
    std::atomic<std::size_t> next = 0;
    const auto take_files = [&] {
        for (std::size_t i = next++; i < plan.size(); i = next++) {
            const PlannedFile& file = plan[i];
            Outcome outcome =
                file.is_due ? attempt(work, file) : Outcome{file.input, file.output, file.preview, Status::skipped};
            log.add(outcome);
            if (!outcomes.empty()) {
                outcomes[i] = std::move(outcome);
            }
        }
    };
    const std::size_t threads = std::min<std::size_t>(plan.size(), jobs_.value_or(thread_count()));
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < threads; ++i) {
        others.push_back(std::async(std::launch::async, take_files));
    }
    take_files();
    for (std::future<void>& other : others) {
        other.get();
    }
    write_report(std::move(outcomes));
    log.finish();
}

} // namespace sinew::cli
