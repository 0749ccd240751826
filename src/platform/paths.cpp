#include "platform/unicode.h"

#include <sinew/files.h>

#ifdef _WIN32
#include <windows.h>
#endif

namespace sinew {

namespace fs = std::filesystem;

std::string to_utf8(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::string to_generic_utf8(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string extension_of(const fs::path& path) {
    return lower_case(to_utf8(path.extension()));
}

fs::path to_path(std::string_view utf8) {
#ifdef _WIN32
    const std::string valid = valid_utf8(utf8);
    return std::u8string(valid.begin(), valid.end());
#else
    return utf8;
#endif
}

#ifdef _WIN32

namespace {

/// The text of a call that returns its length, or the room that it needs, or 0 where it fails.
template <typename Fill>
std::wstring system_path(const Fill& fill) {
    std::wstring text(fill(nullptr, 0), L'\0');
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    text.resize(length < text.size() ? length : 0);
    return text;
}

/// Empty where there is no such file.
std::wstring final_path(const fs::path& path) {
    HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return {};
    }
    const std::wstring text =
        system_path([file](wchar_t* out, DWORD room) { return GetFinalPathNameByHandleW(file, out, room, 0); });
    CloseHandle(file);
    constexpr std::wstring_view share = LR"(\\?\UNC\)";
    constexpr std::wstring_view drive = LR"(\\?\)";
    if (text.starts_with(share)) {
        return LR"(\\)" + text.substr(share.size());
    }
    // Some drivers give no name, or one without a letter.
    return text.starts_with(drive) && text.find(L':') == drive.size() + 1 ? text.substr(drive.size()) : path.native();
}

} // namespace

fs::path absolute_path(const fs::path& path) {
    const wchar_t* name = path.empty() ? L"." : path.c_str();
    const std::wstring full =
        system_path([name](wchar_t* out, DWORD room) { return GetFullPathNameW(name, room, out, nullptr); });
    return full.empty() ? path : fs::path(full);
}

fs::path real_path(const fs::path& path) {
    fs::path whole = absolute_path(path);
    // A share's own name is the last that can be opened, and "\\server" is left as it is.
    const std::size_t root = whole.native().starts_with(LR"(\\)") ? whole.native().find(L'\\', 2) : 2;
    for (std::size_t end = whole.native().size(); end != std::wstring::npos && end > root;
         end = whole.native().rfind(L'\\', end - 1)) {
        if (const std::wstring found = final_path(whole.native().substr(0, end)); !found.empty()) {
            return found + whole.native().substr(end);
        }
    }
    return whole;
}

#else

fs::path absolute_path(const fs::path& path) {
    std::error_code error;
    const fs::path whole = fs::absolute(path.empty() ? "." : path, error);
    return (error ? path : whole).lexically_normal();
}

fs::path real_path(const fs::path& path) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
    return error ? absolute_path(path) : real;
}

#endif

bool lies_in(const fs::path& path, const fs::path& folder) {
    return (real_path(path) / "").native().starts_with((real_path(folder) / "").native());
}

} // namespace sinew
