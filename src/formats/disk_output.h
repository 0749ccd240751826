// Putting a model and its side files on the disk, among other people's files.
#pragma once

#include "formats/model_files.h"

#include <sinew/files.h>
#include <sinew/output_plan.h>
#include <sinew/output_set.h>

namespace sinew {

/// Nothing is replaced until `commit`.
class DiskOutput {
public:
    DiskOutput(const std::filesystem::path& model, OutputPlan& plan)
        : path_(model), plan_(plan), outputs_(model), model_(model) {}

    /// What a writer writes to, for as long as this object lives.
    [[nodiscard]] ModelOutput sink();

    void commit();

private:
    /// Takes the first of NAME, NAME_2, NAME_3... that holds these bytes already, is free, or is the old model's alone.
    [[nodiscard]] std::string add_beside(std::string_view name, std::span<const std::uint8_t> bytes);

    /// Whether Sinew wrote it for this output, and no other model names it.
    [[nodiscard]] bool is_the_old_models_alone(const std::filesystem::path& file);

    std::filesystem::path path_;
    OutputPlan& plan_;
    OutputSet outputs_;
    OutputFile model_;
};

/// Calls `write`, which saves `scene` at `path`, and commits what it wrote. It throws instead where `path` is the
/// scene's own file and would lose part of itself.
Warnings save_without_loss(const Scene& scene, const std::filesystem::path& path,
                           const std::function<Warnings()>& write);

} // namespace sinew
