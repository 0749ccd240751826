// Paths as UTF-8, and outputs that appear whole or not at all.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace sinew {

[[nodiscard]] std::string to_utf8(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path to_path(std::string_view utf8);

/// With forward slashes on every system.
[[nodiscard]] std::string to_generic_utf8(const std::filesystem::path& path);

/// With its dot, in lower case.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

/// `path` from its root, without "." and "..". Unlike MinGW's `std::filesystem`, it keeps a share's `\\server`.
[[nodiscard]] std::filesystem::path absolute_path(const std::filesystem::path& path);

/// The same with links followed, as far as the path exists.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);

/// Whether `path` is `folder` or lies below it, once links are followed.
[[nodiscard]] bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Writes beside `target`, and renames into place on `commit`. Without a commit, the old file stays as it was and
/// nothing is left behind. A write-protected target is refused. Every failure throws `io`.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path target);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::span<const std::uint8_t> bytes);
    void write(std::string_view text);

    /// Flushes and closes, so that a full disk shows before any of several files is committed. Optional.
    void close();
    void commit();

    /// Deletes every file that is being written, for a program's Ctrl-C handler just before it exits. Signal-safe.
    static void discard_all() noexcept;

private:
    [[noreturn]] void fail(const std::string& cause) const;

    std::filesystem::path target_;
    std::filesystem::path temporary_;
    std::FILE* file_ = nullptr;
};

/// Replaces the file at `target` with `bytes`, through an `OutputFile`.
void write_file(const std::filesystem::path& target, std::span<const std::uint8_t> bytes);
void write_file(const std::filesystem::path& target, std::string_view text);

} // namespace sinew
