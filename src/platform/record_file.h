// The half of the output record that only an `OutputSet` needs.
#pragma once

#include <sinew/output_record.h>

namespace sinew {

[[nodiscard]] std::filesystem::path record_path(const std::filesystem::path& output);

/// Paths are written from the output's folder, so that the whole tree may move.
[[nodiscard]] std::string record_text(const OutputRecord& record, const std::filesystem::path& output);

/// The state that `temporary` will have once it has been renamed.
[[nodiscard]] FileState state_after_rename(const std::filesystem::path& temporary);

} // namespace sinew
