// Which file of a batch goes where.
#pragma once

#include "job.h"

namespace sinew::cli {

struct PlannedFile {
    std::filesystem::path input;
    std::filesystem::path output;
    std::filesystem::path preview{};
    bool is_due = true; ///< Whether it is to be written, and not skipped.
};

/// A folder among `inputs` stands for every file in and below it that some format reads, and its tree is repeated
/// under `folder`. Inputs that differ only in their extension keep it in their outputs' names. What `command` has made
/// of one of the inputs is no input.
[[nodiscard]] std::vector<PlannedFile> plan_batch(std::span<const std::filesystem::path> inputs,
                                                  const std::filesystem::path& folder, const std::string& extension,
                                                  std::span<const Format> extra_formats, const std::string& command);

/// Where the preview of an output in `folder` goes. `pattern` has {} for the output's name, or is a folder for GIFs.
[[nodiscard]] std::filesystem::path preview_of(const std::filesystem::path& output, const std::filesystem::path& folder,
                                               const std::filesystem::path& pattern);

/// Adds the inputs and outputs to `plan`, which throws on a clash. Where a file that is already in `folder` might be an
/// input's texture or buffer, that input is loaded to see.
void add_batch(OutputPlan& plan, std::span<const PlannedFile> files, const std::filesystem::path& folder,
               const LoadOptions& options);

/// Whether the output's record shows that this call made it from this input, and no file on either side has changed.
[[nodiscard]] bool up_to_date(const PlannedFile& file, const BatchCall& call, const LoadOptions& options);

} // namespace sinew::cli
