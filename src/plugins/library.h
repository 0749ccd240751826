// A DLL or shared object, loaded explicitly.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace sinew::plugins {

#ifdef _WIN32
inline constexpr std::string_view library_extension = ".dll";
#else
inline constexpr std::string_view library_extension = ".so";
#endif

/// A plugin gets variables of its own: where the process already holds it, a copy is loaded.
class Library {
public:
    /// `path` is absolute. With `copy`, the file stays free to be rebuilt, if its folder can be written to. Throws
    /// with the cause alone.
    Library(const std::filesystem::path& path, bool copy);
    ~Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;

    using Function = void (*)();

    /// Null where there is no such export.
    [[nodiscard]] Function find(const char* name) const;

private:
    void remove_copy();

    void* handle_ = nullptr;
    std::filesystem::path copy_;
};

/// What changes when a file is rebuilt. All zero for a missing file.
struct FileStamp {
    std::int64_t time = 0;
    std::uintmax_t size = 0;

    bool operator==(const FileStamp&) const = default;
};

[[nodiscard]] FileStamp file_stamp(const std::filesystem::path& path);

} // namespace sinew::plugins
