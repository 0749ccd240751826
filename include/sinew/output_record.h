// What Sinew notes beside an output, to know later which files it wrote itself and what it made them from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace sinew {

/// Enough of a file to tell whether it has changed.
struct FileState {
    std::uint64_t size = 0;
    std::uint32_t checksum = 0; ///< CRC-32.
    std::string times{};        ///< While the file still has these, it need not be read. May be empty.
};

/// Reads the file. Throws `io`.
[[nodiscard]] FileState file_state(const std::filesystem::path& file);

/// False where the file is gone or cannot be read.
[[nodiscard]] bool is_unchanged(const std::filesystem::path& file, const FileState& state);

/// The content of the hidden file `.NAME.sinew` beside the output NAME. Paths in it are real ones, as from `real_path`.
struct OutputRecord {
    using Files = std::map<std::filesystem::path, FileState>;

    Files outputs{};         ///< What the last job wrote under names that the user did not give.
    Files earlier_outputs{}; ///< The same of the jobs before it, as far as those files are left.

    // Only a batch gives these.
    std::string command{};
    std::string options{};
    std::filesystem::path input{};
    Files sources{};            ///< The input, and every other file that the outputs depend on.
    bool misses_source = false; ///< Whether the input names a file that was not found.

    /// Null unless Sinew wrote `file`, which may have been changed since.
    [[nodiscard]] const FileState* find_output(const std::filesystem::path& file) const;
};

/// Empty where there is no record, or none that this release can read.
[[nodiscard]] OutputRecord read_record(const std::filesystem::path& output);

/// Those of all the outputs in a folder.
[[nodiscard]] std::vector<OutputRecord> read_records(const std::filesystem::path& folder);

} // namespace sinew
