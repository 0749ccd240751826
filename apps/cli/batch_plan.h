// Which file of a batch goes where.
#pragma once

#include <sinew/formats.h>
#include <sinew/output_plan.h>

namespace sinew::cli {

struct PlannedFile {
    std::filesystem::path input;
    std::filesystem::path output;
    std::filesystem::path preview{};
    bool is_due = true; ///< Whether it is to be written, and not skipped.
};

/// A folder among `inputs` stands for every file in and below it that some format reads, and its tree is repeated
/// under `folder`. Inputs that differ only in their extension keep it in their outputs' names.
[[nodiscard]] std::vector<PlannedFile> plan_batch(std::span<const std::filesystem::path> inputs,
                                                  const std::filesystem::path& folder, const std::string& extension,
                                                  std::span<const Format> extra_formats);

/// Where the preview of an output in `folder` goes. `pattern` has {} for the output's name, or is a folder for GIFs.
[[nodiscard]] std::filesystem::path preview_of(const std::filesystem::path& output, const std::filesystem::path& folder,
                                               const std::filesystem::path& pattern);

/// Adds the inputs and outputs to `plan`, which throws on a clash. Where a file that is already in `folder` might be an
/// input's texture or buffer, that input is loaded to see.
void add_batch(OutputPlan& plan, std::span<const PlannedFile> files, const std::filesystem::path& folder,
               const LoadOptions& options);

/// Whether the output and any preview exist, and are no older than the input or any of `dependencies`.
[[nodiscard]] bool up_to_date(const PlannedFile& file, std::span<const std::filesystem::path> dependencies);

} // namespace sinew::cli
