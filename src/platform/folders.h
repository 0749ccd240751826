// Where a user keeps further files of one kind, such as plugins.
#pragma once

#include <filesystem>
#include <vector>

namespace sinew {

/// The folders that the environment's `variable` lists, as PATH does, then `sinew/kind` in the user's data folder.
[[nodiscard]] std::vector<std::filesystem::path> user_folders(const char* variable, const char* kind);

} // namespace sinew
