#include "platform/folders.h"

#include <algorithm>
#include <cstdlib>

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

#endif

} // namespace

std::vector<std::filesystem::path> user_folders(const char* variable, const char* kind) {
    std::vector<std::filesystem::path> folders;
    const NativeText list = environment(variable);
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = std::min(list.find(list_separator, start), list.size());
        if (end > start) {
            folders.emplace_back(list.substr(start, end - start));
        }
        start = end + 1;
    }
    if (const std::filesystem::path data = user_data_folder(); data.has_root_directory()) {
        folders.push_back(data / "sinew" / kind);
    }
    return folders;
}

} // namespace sinew
