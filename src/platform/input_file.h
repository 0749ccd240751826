// Reading regular files. Nothing is mapped, since a mapped file that is rewritten meanwhile crashes its reader.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace sinew {

/// An open regular file. A folder, device or pipe is refused unopened. Every failure throws `io`, naming the file.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    /// In bytes, when the file was opened.
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Fills `buffer` from `offset` and returns the count, which is short only at the end. Threads may share the file.
    [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) const;

    /// Throws `limit` past `limits::whole_file_bytes`.
    [[nodiscard]] std::vector<std::uint8_t> read_all() const;

private:
    std::string name_;
    std::intptr_t handle_ = -1;
    std::uint64_t size_ = 0;
};

/// The whole of a regular file.
[[nodiscard]] std::vector<std::uint8_t> read_file(const std::filesystem::path& path);

} // namespace sinew
