#include "plugins/library.h"

#include "platform/fail.h"
#include "platform/unicode.h"
#include "plugins/binary.h"

#include <sinew/files.h>

#include <chrono>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif

namespace sinew::plugins {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view copy_extension = ".loaded";

#ifdef _WIN32

bool is_loaded_plugin(const fs::path& path) {
    HMODULE module = GetModuleHandleW(path.c_str());
    return module != nullptr && GetProcAddress(module, "GetInfo") != nullptr;
}

/// Windows says only that some module was not found.
std::string missing_dlls(const fs::path& path) {
    std::string missing;
    for (const std::string& name : imported_dlls(path)) {
        const fs::path file = to_path(valid_utf8(name)).filename();
        std::error_code error;
        if (HMODULE found = LoadLibraryExW(file.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
            FreeLibrary(found);
        } else if (!fs::exists(path.parent_path() / file, error)) {
            missing += (missing.empty() ? "" : ", ") + to_utf8(file);
        }
    }
    return missing.empty() ? "a DLL that one of its own DLLs needs" : missing;
}

void* open_library(const fs::path& path) {
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); // Or a bad library opens a message box.
    HMODULE module =
        LoadLibraryExW(path.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const DWORD error = GetLastError();
    SetThreadErrorMode(mode, nullptr);
    if (module != nullptr) {
        return module;
    }
    switch (error) {
    case ERROR_MOD_NOT_FOUND: fail(ErrorKind::io, "lacks a dependency: {}", missing_dlls(path));
    case ERROR_PROC_NOT_FOUND: fail(ErrorKind::io, "lacks a dependency: a function is missing from one of its DLLs");
    case ERROR_BAD_EXE_FORMAT: fail(ErrorKind::io, "is damaged, or needs a DLL that is built for another architecture");
    default: fail(ErrorKind::io, "cannot be loaded: Windows error {}", error);
    }
}

/// A loaded DLL cannot be deleted, so a crash leaves its copy behind, and the copies that are in use stay.
void remove_stale_copies(const fs::path& path) {
    std::error_code error;
    for (fs::directory_iterator item(path.parent_path(), error); !error && item != fs::directory_iterator();
         item.increment(error)) {
        const std::string name = to_utf8(item->path().filename());
        if (name.starts_with(to_utf8(path.filename()) + ".") && name.ends_with(copy_extension)) {
            DeleteFileW(item->path().c_str());
        }
    }
}

#else

bool is_loaded_plugin(const fs::path& path) {
    void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) {
        return false;
    }
    const bool is_plugin = dlsym(handle, "GetInfo") != nullptr;
    dlclose(handle);
    return is_plugin;
}

void* open_library(const fs::path& path) {
    if (void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
        return handle;
    }
    const std::string message = valid_utf8(dlerror());
    const std::string own = to_utf8(path) + ": ";
    const std::string cause = message.substr(message.starts_with(own) ? own.size() : 0);
    const bool lacks = !message.starts_with(own) || cause.starts_with("undefined symbol");
    fail(ErrorKind::io, "{}: {}", lacks ? "lacks a dependency" : "cannot be loaded", cause);
}

#endif

/// A copy in the same folder, where the library's own dependencies are still found. Empty where none can be made.
fs::path copy_beside(const fs::path& path) {
#ifdef _WIN32
    remove_stale_copies(path);
    const auto process = GetCurrentProcessId();
#else
    const auto process = getpid();
#endif
    // Loaders know a library by its name, so no name is used twice.
    fs::path copy = path;
    copy += fmt::format(".{:x}-{:x}{}", process, std::chrono::steady_clock::now().time_since_epoch().count(),
                        copy_extension);
    std::error_code error;
    if (!fs::copy_file(path, copy, error)) {
        fs::remove(copy, error);
        return {};
    }
    return copy;
}

} // namespace

Library::Library(const fs::path& path, bool copy) {
    check_binary(path);
    const bool loaded = is_loaded_plugin(path);
    if (copy || loaded) {
        copy_ = copy_beside(path);
    }
    if (loaded && copy_.empty()) {
        fail(ErrorKind::io, "is already loaded in this program, and its folder takes no copy");
    }
    try {
        if (!copy_.empty()) {
            check_binary(copy_); // A linker may have begun to rewrite the file meanwhile.
        }
        handle_ = open_library(copy_.empty() ? path : copy_);
    } catch (...) {
        remove_copy();
        throw;
    }
#ifndef _WIN32
    remove_copy();
#endif
}

Library::~Library() {
#ifdef _WIN32
    FreeLibrary(static_cast<HMODULE>(handle_));
#else
    dlclose(handle_);
#endif
    remove_copy();
}

void Library::remove_copy() {
    if (std::error_code ignored; !copy_.empty()) {
        fs::remove(copy_, ignored);
        copy_.clear();
    }
}

Library::Function Library::find(const char* name) const {
#ifdef _WIN32
    return reinterpret_cast<Function>(GetProcAddress(static_cast<HMODULE>(handle_), name));
#else
    return reinterpret_cast<Function>(dlsym(handle_, name));
#endif
}

FileStamp file_stamp(const fs::path& path) {
#ifdef _WIN32
    // MinGW's std::filesystem knows only whole seconds.
    WIN32_FILE_ATTRIBUTE_DATA file{};
    GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &file);
    const auto join = [](std::uint64_t high, std::uint64_t low) { return high << 32U | low; };
    return {static_cast<std::int64_t>(join(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime)),
            join(file.nFileSizeHigh, file.nFileSizeLow)};
#else
    std::error_code error;
    const FileStamp stamp{fs::last_write_time(path, error).time_since_epoch().count(), fs::file_size(path, error)};
    return error ? FileStamp{} : stamp;
#endif
}

} // namespace sinew::plugins
