// Which file of a batch goes where.
#pragma once

#include <sinew/formats.h>

namespace sinew::cli {

struct PlannedFile {
    std::filesystem::path input;
    std::filesystem::path output;
};

/// A folder among `inputs` stands for every file in and below it that some format reads, and its tree is repeated
/// under `folder`. Inputs that differ only in their extension keep it in their outputs' names. Throws `UsageError`
/// where an output would replace an input or another output.
[[nodiscard]] std::vector<PlannedFile> plan_batch(std::span<const std::filesystem::path> inputs,
                                                  const std::filesystem::path& folder, const std::string& extension,
                                                  std::span<const Format> extra_formats);

/// Whether the output exists, and is no older than its input or any of `dependencies`.
[[nodiscard]] bool up_to_date(const PlannedFile& file, std::span<const std::filesystem::path> dependencies);

} // namespace sinew::cli
