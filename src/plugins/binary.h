// Reading a library's headers before the system's loader does, which is vague about a bad file or crashes on it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sinew::plugins {

/// Throws, with the cause alone, unless the file is a whole library for this system and processor.
void check_binary(const std::filesystem::path& path);

/// The DLLs that a DLL imports. It has passed `check_binary`.
[[nodiscard]] std::vector<std::string> imported_dlls(const std::filesystem::path& path);

} // namespace sinew::plugins
