#include "batch.h"

#include "batch_plan.h"
#include "console.h"

#include <sinew/files.h>
#include <sinew/threads.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

namespace sinew::cli {
namespace {

enum class Outcome { written, skipped, failed };

/// Tells of each file as it ends. Threads share it.
class BatchLog {
public:
    BatchLog(std::size_t total, bool json) : total_(total), json_(json) { show_progress("", 0); }

    void add(const Job& job, Outcome outcome, const std::string& error) {
        const std::scoped_lock lock(lock_);
        ++counts_[static_cast<std::size_t>(outcome)];
        if (outcome == Outcome::failed) {
            print_error(error);
        }
        if (json_) {
            print(json_line(job, outcome, error));
        } else {
            for (const std::string& line : job.results()) {
                print(to_utf8(job.input) + ": " + line);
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
    static std::string json_line(const Job& job, Outcome outcome, const std::string& error) {
        nlohmann::json line;
        line["input"] = to_utf8(job.input);
        line["output"] = to_utf8(job.output);
        line["status"] = std::array{"written", "skipped", "failed"}[static_cast<std::size_t>(outcome)];
        line["results"] = job.results();
        line["warnings"] = job.warnings();
        if (outcome == Outcome::failed) {
            line["error"] = error;
        }
        return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }

    std::size_t total_;
    bool json_;
    std::mutex lock_;
    std::array<std::size_t, 3> counts_{};
};

/// Returns the error, or nothing where the work succeeded. A wrong call is wrong for every file, and is thrown on.
std::optional<std::string> attempt(const std::function<void(Job&)>& work, Job& job) {
    try {
        std::error_code reported_on_writing;
        std::filesystem::create_directories(job.output.parent_path(), reported_on_writing);
        work(job);
        return std::nullopt;
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        return error.what();
    } catch (const std::bad_alloc&) {
        return to_utf8(job.input) + ": out of memory";
    } catch (const std::exception& error) {
        return to_utf8(job.input) + ": " + error.what();
    }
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
    default_extension_ = extension;
    arguments.add(input, inputs);
    arguments.add({"-o,--output", "OUT", "The file to write; its extension names the format"}, output_);
    Arguments many_files = arguments.section("Many files");
    many_files.add({"--out-dir", "FOLDER", "Takes several inputs or folders, and writes each result here"}, folder_);
    many_files.add({"--to", "EXTENSION", fmt::format("The outputs' format (default: {})", extension)}, extension_);
    many_files.add({"--jobs", "N", "Files at a time (default: one for each core)"}, jobs_, 1, 256);
    many_files.flag("--force", "Also writes the outputs that are newer than their inputs", force_);
    many_files.flag("--json", "Prints one line of JSON for each file", json_);
    loader_.declare(arguments);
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

void Batch::run(const std::function<void(Job&)>& work) {
    if (output_.empty() == folder_.empty()) {
        throw UsageError("give either -o OUT for one file, or --out-dir FOLDER for many");
    }
    for (const std::filesystem::path& file : dependencies) {
        as_wrong_call([&] { plan_.add_input(file); });
    }
    many() ? run_many(work) : run_one(work);
}

void Batch::run_one(const std::function<void(Job&)>& work) {
    if (inputs.size() != 1) {
        throw UsageError(fmt::format("-o takes one input, not {}; --out-dir takes several", inputs.size()));
    }
    if (extension_ || jobs_ || force_ || json_) {
        throw UsageError("--to, --jobs, --force and --json go with --out-dir");
    }
    as_wrong_call([&] {
        plan_.add_input(inputs.front());
        plan_.add_output(output_, "the output", inputs.front());
    });
    // A file that cannot be written shows now, rather than after the work or after the others are replaced.
    for (const std::filesystem::path& file : further_outputs_) {
        const OutputFile trial(file);
    }
    static_cast<void>(OutputFile(output_));
    Job job(loader_, inputs.front(), output_, plan_, false);
    work(job);
}

void Batch::run_many(const std::function<void(Job&)>& work) {
    std::vector<PlannedFile> plan =
        plan_batch(inputs, folder_, extension_.value_or(default_extension_), loader_.plugin_formats());
    for (PlannedFile& file : plan) {
        file.is_due = force_ || !up_to_date(file, dependencies);
    }
    as_wrong_call([&] { add_batch(plan_, plan, folder_, loader_.options()); });
    BatchLog log(plan.size(), json_);
    std::atomic<std::size_t> next = 0;
    const auto take_files = [&] {
        for (std::size_t i = next++; i < plan.size(); i = next++) {
            Job job(loader_, plan[i].input, plan[i].output, plan_, true);
            if (!plan[i].is_due) {
                log.add(job, Outcome::skipped, "");
            } else {
                const std::optional<std::string> error = attempt(work, job);
                log.add(job, error ? Outcome::failed : Outcome::written, error.value_or(""));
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
    log.finish();
}

} // namespace sinew::cli
