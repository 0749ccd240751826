// Putting a model and its side files on the disk, among other people's files.
#pragma once

#include "formats/model_files.h"

#include <sinew/files.h>
#include <sinew/output_plan.h>

#include <deque>
#include <set>

namespace sinew {

/// Nothing is replaced until `commit`.
class DiskOutput {
public:
    DiskOutput(const std::filesystem::path& model, OutputPlan& plan) : path_(model), plan_(plan), model_(model) {}

    /// What a writer writes to, for as long as this object lives.
    [[nodiscard]] ModelOutput sink();

    /// The model goes last.
    void commit();

private:
    using Files = std::set<std::filesystem::path>; ///< Real paths.

    /// Takes the first of NAME, NAME_2, NAME_3... that holds these bytes already, is free, or was the old model's.
    [[nodiscard]] std::string add_beside(std::string_view name, std::span<const std::uint8_t> bytes);
    [[nodiscard]] bool was_the_old_models(const std::filesystem::path& file);

    std::filesystem::path path_;
    OutputPlan& plan_;
    OutputFile model_;
    std::deque<OutputFile> others_;
    std::optional<Files> old_sources_;      ///< What the file that is being replaced uses.
    std::optional<Files> namesake_sources_; ///< What the models that differ from it only in their extension use.
};

} // namespace sinew
