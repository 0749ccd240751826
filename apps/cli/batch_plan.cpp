#include "batch_plan.h"

#include "letter_case.h"

#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace sinew::cli {
namespace {

namespace fs = std::filesystem;

std::set<std::string> readable_extensions(std::span<const Format> extra_formats) {
    std::set<std::string> extensions;
    for (const std::span<const Format> formats : {builtin_formats(), extra_formats}) {
        for (const Format& format : formats) {
            extensions.insert(format.extensions.begin(),
                              format.read ? format.extensions.end() : format.extensions.begin());
        }
    }
    return extensions;
}

/// Leaves out hidden files and folders, and the folder of the outputs.
std::vector<fs::path> models_below(const fs::path& top, const fs::path& outputs,
                                   const std::set<std::string>& extensions) {
    std::vector<fs::path> found;
    for (auto entry = fs::recursive_directory_iterator(top, fs::directory_options::skip_permission_denied);
         entry != fs::recursive_directory_iterator(); ++entry) {
        std::error_code absent;
        if (to_utf8(entry->path().filename()).starts_with('.') || fs::equivalent(*entry, outputs, absent)) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(absent) && extensions.contains(extension_of(*entry))) {
            found.push_back(*entry);
        }
    }
    if (found.empty()) {
        throw Error(ErrorKind::io, to_utf8(top) + ": the folder holds no file of a format that Sinew reads");
    }
    std::ranges::sort(found);
    return found;
}

/// Nothing where the file is bad, which its own job reports.
std::vector<std::string> sources_of(const fs::path& model, const LoadOptions& options) {
    try {
        return load(model, options).sources;
    } catch (const std::exception&) {
        return {};
    }
}

/// Of `files`, which are real paths, those that `command` made from another of them.
std::set<fs::path> made_by(const std::string& command, const std::set<fs::path>& files) {
    std::set<fs::path> folders;
    for (const fs::path& file : files) {
        folders.insert(file.parent_path());
    }
    std::map<fs::path, fs::path> inputs; // By output.
    const auto add = [&](const OutputRecord& record, const OutputRecord::Files& outputs) {
        for (const auto& [file, state] : outputs) {
            if (files.contains(file) && is_unchanged(file, state)) {
                inputs[file] = record.input;
            }
        }
    };
    for (const fs::path& folder : folders) {
        for (const OutputRecord& record : read_records(folder)) {
            if (record.command == command && files.contains(record.input)) {
                add(record, record.outputs);
                add(record, record.earlier_outputs);
            }
        }
    }
    std::set<fs::path> made;
    for (const auto& [output, input] : inputs) {
        if (!inputs.contains(input)) { // Or two that were made from each other would leave nothing.
            made.insert(output);
        }
    }
    return made;
}

/// One that the user named counts only if it lies in `folder`, as the shell's wildcards bring those in.
void drop_own_outputs(std::vector<PlannedFile>& plan, std::span<const fs::path> inputs, const fs::path& folder,
                      const std::string& command) {
    const std::set<fs::path> named(inputs.begin(), inputs.end());
    std::set<fs::path> files;
    for (const PlannedFile& file : plan) {
        files.insert(real_path(file.input));
    }
    if (const std::set<fs::path> made = made_by(command, files); !made.empty()) {
        std::erase_if(plan, [&](const PlannedFile& file) {
            return made.contains(real_path(file.input)) && (!named.contains(file.input) || lies_in(file.input, folder));
        });
    }
}

} // namespace

std::vector<PlannedFile> plan_batch(std::span<const fs::path> inputs, const fs::path& folder,
                                    const std::string& extension, std::span<const Format> extra_formats,
                                    const std::string& command) {
    std::vector<PlannedFile> plan;
    for (const fs::path& input : inputs) {
        if (std::error_code absent; !fs::is_directory(input, absent)) {
            plan.push_back({input, folder / input.filename()});
            continue;
        }
        for (const fs::path& file : models_below(input, folder, readable_extensions(extra_formats))) {
            plan.push_back({file, folder / file.lexically_relative(input)});
        }
    }
    drop_own_outputs(plan, inputs, folder, command);
    const auto stem_of = [](const PlannedFile& file) { return fs::path(file.output).replace_extension(); };
    std::map<std::string, int> stems;
    for (const PlannedFile& file : plan) {
        ++stems[folded(to_utf8(stem_of(file)))];
    }
    for (PlannedFile& file : plan) {
        file.output = stems[folded(to_utf8(stem_of(file)))] > 1 ? file.output : stem_of(file);
        file.output += to_path(extension.starts_with('.') ? extension : "." + extension);
    }
    return plan;
}

fs::path preview_of(const fs::path& output, const fs::path& folder, const fs::path& pattern) {
    const fs::path below = output.lexically_relative(folder);
    std::string name = to_utf8(pattern.filename());
    const std::size_t slot = name.find("{}");
    if (slot == std::string::npos) {
        return pattern / fs::path(below).replace_extension(".gif");
    }
    return pattern.parent_path() / below.parent_path() / to_path(name.replace(slot, 2, to_utf8(below.stem())));
}

void add_batch(OutputPlan& plan, std::span<const PlannedFile> files, const fs::path& folder,
               const LoadOptions& options) {
    const std::set<std::string> models = readable_extensions(options.extra_formats);
    bool finds_files = false;
    bool replaces_pictures = false;
    for (const PlannedFile& file : files) {
        plan.add_input(file.input);
        plan.add_output(file.output, "the output of " + to_utf8(file.input));
        if (std::error_code absent; !file.preview.empty()) {
            plan.add_output(file.preview, "the preview of " + to_utf8(file.input));
            replaces_pictures = replaces_pictures || (file.is_due && fs::exists(file.preview, absent));
        }
        if (std::error_code absent; fs::exists(file.output, absent)) {
            finds_files = true;
            replaces_pictures = replaces_pictures || (file.is_due && !models.contains(extension_of(file.output)));
        }
    }
    // Loading everything would make it slow to bring a few models up to date, and only a picture is likely to be used
    // from afar.
    for (const PlannedFile& file : files) {
        if (replaces_pictures || (finds_files && lies_in(file.input, folder))) {
            plan.add_input(file.input, sources_of(file.input, options));
        }
    }
}

bool up_to_date(const PlannedFile& file, const BatchCall& call, const LoadOptions& options) {
    const OutputRecord record = read_record(file.output);
    const auto is_source = [&record](const fs::path& path) { return record.sources.contains(real_path(path)); };
    const auto holds = [](const auto& entry) { return is_unchanged(entry.first, entry.second); };
    return record.command == call.command && record.options == call.options && record.input == real_path(file.input) &&
           (file.preview.empty() || record.outputs.contains(real_path(file.preview))) &&
           std::ranges::all_of(call.dependencies, is_source) && std::ranges::all_of(record.outputs, holds) &&
           std::ranges::all_of(record.sources, holds) &&
           // A texture that was missing may have come since.
           (!record.misses_source || std::ranges::all_of(sources_of(file.input, options), is_source, to_path));
}

} // namespace sinew::cli
