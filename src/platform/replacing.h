// Renaming whole files into place.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace sinew {

/// A hidden name in the folder of `target`, which no file has.
[[nodiscard]] std::filesystem::path temporary_beside(const std::filesystem::path& target);

struct Replacement {
    std::filesystem::path temporary;
    std::filesystem::path target;
};

/// Renames each temporary over its target, in order. Where one fails, it puts the old targets back and throws `io`.
void replace_files(std::span<const Replacement> files);

/// Hides a file on Windows, where a dot before its name does not.
void hide_file(const std::filesystem::path& file);

[[noreturn]] void fail_to_write(const std::filesystem::path& target, std::string_view cause);

} // namespace sinew
