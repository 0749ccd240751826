#include "recipe/batch_inputs.h"

#include "platform/fail.h"
#include "platform/unicode.h"
#include "recipe/steps.h"

#include <sinew/files.h>

#include <algorithm>
#include <map>

namespace sinew {
namespace recipe {
namespace {

namespace fs = std::filesystem;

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
void drop_own_outputs(std::vector<Recipe>& plan, std::span<const fs::path> inputs, const fs::path& folder,
                      const std::string& command) {
    const std::set<fs::path> named(inputs.begin(), inputs.end());
    std::set<fs::path> files;
    for (const Recipe& file : plan) {
        files.insert(real_path(file.input));
    }
    if (const std::set<fs::path> made = made_by(command, files); !made.empty()) {
        std::erase_if(plan, [&](const Recipe& file) {
            return made.contains(real_path(file.input)) && (!named.contains(file.input) || lies_in(file.input, folder));
        });
    }
}

fs::path preview_of(const fs::path& output, const fs::path& folder, const fs::path& pattern) {
    const fs::path below = output.lexically_relative(folder);
    std::string name = to_utf8(pattern.filename());
    if (const std::size_t slot = name.find("{}"); slot != std::string::npos) {
        return pattern.parent_path() / below.parent_path() / to_path(name.replace(slot, 2, to_utf8(below.stem())));
    }
    if (const std::string film = extension_of(pattern); film == ".gif" || film == ".webp" || film == ".mp4") {
        fail(ErrorKind::bad_argument,
             "with --out-dir, --preview names a folder, or has {{}} for each name, as in previews/{{}}.webp");
    }
    return pattern / fs::path(below).replace_extension(".gif");
}

/// Inputs that differ only in their extension keep it in their outputs' names.
void name_outputs(std::vector<Recipe>& plan, const std::string& extension) {
    const auto stem_of = [](const Recipe& file) { return fs::path(file.output).replace_extension(); };
    std::map<std::string, int> stems;
    for (const Recipe& file : plan) {
        ++stems[lower_case(to_utf8(stem_of(file)))];
    }
    for (Recipe& file : plan) {
        file.output = stems[lower_case(to_utf8(stem_of(file)))] > 1 ? file.output : stem_of(file);
        file.output += to_path(extension.starts_with('.') ? extension : "." + extension);
    }
}

} // namespace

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

std::string command_of(const Recipe& recipe, const BatchOptions& options) {
    return options.command.empty() ? std::string(to_string(recipe.task)) : options.command;
}

} // namespace recipe

std::vector<Recipe> recipes_for(const Recipe& shared, std::span<const std::filesystem::path> inputs,
                                const std::filesystem::path& folder, const std::string& extension,
                                const BatchOptions& options) {
    using namespace recipe;
    for (const auto& [name, value] : shared.options) {
        if (name != "preview" && find_option(name, in_any_task).type == OptionType::output_file) {
            fail(ErrorKind::bad_argument, "--{} names one file, so it goes with -o and not with --out-dir", name);
        }
    }
    std::vector<Recipe> plan;
    const auto add = [&](const fs::path& input, const fs::path& below) {
        plan.push_back(shared);
        plan.back().input = input;
        plan.back().output = folder / below;
    };
    for (const fs::path& input : inputs) {
        if (std::error_code absent; !fs::is_directory(input, absent)) {
            add(input, input.filename());
            continue;
        }
        for (const fs::path& file : models_below(input, folder, readable_extensions(options.make.extra_formats))) {
            add(file, file.lexically_relative(input));
        }
    }
    drop_own_outputs(plan, inputs, folder, command_of(shared, options));
    name_outputs(plan, extension);
    for (Recipe& one : plan) {
        if (const auto preview = one.options.find("preview"); preview != one.options.end()) {
            preview->second = to_utf8(preview_of(one.output, folder, to_path(preview->second)));
        }
    }
    return plan;
}

} // namespace sinew
