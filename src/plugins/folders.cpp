#include <sinew/plugin_host.h>

#include <algorithm>
#include <cstdlib>

#ifdef _WIN32
#include <windows.h>
#endif

namespace sinew {
namespace {

using NativeText = std::filesystem::path::string_type;

#ifdef _WIN32

constexpr wchar_t list_separator = L';';

NativeText environment(const std::filesystem::path& name) {
    const wchar_t* value = _wgetenv(name.c_str());
    return value != nullptr ? value : L"";
}

std::filesystem::path user_data_folder() {
    return environment("APPDATA");
}

std::filesystem::path program_file() {
    constexpr DWORD longest_path = 32768;
    NativeText name(longest_path, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
    return name;
}

#else

constexpr char list_separator = ':';

NativeText environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path user_data_folder() {
    const std::filesystem::path chosen = environment("XDG_DATA_HOME");
    return chosen.is_absolute() ? chosen : std::filesystem::path(environment("HOME")) / ".local" / "share";
}

std::filesystem::path program_file() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

#endif

} // namespace

std::vector<std::filesystem::path> plugin_folders() {
    std::vector<std::filesystem::path> folders;
    const NativeText list = environment("SINEW_PLUGIN_PATH");
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = std::min(list.find(list_separator, start), list.size());
        if (end > start) {
            folders.emplace_back(list.substr(start, end - start));
        }
        start = end + 1;
    }
    for (const std::filesystem::path& base : {user_data_folder() / "sinew", program_file().parent_path()}) {
        if (base.has_root_directory()) {
            folders.push_back(base / "plugins");
        }
    }
    return folders;
}

} // namespace sinew
