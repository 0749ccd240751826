#include "platform/folders.h"

#include <sinew/plugin_host.h>

#ifdef _WIN32
#include <windows.h>
#endif

namespace sinew {
namespace {

std::filesystem::path program_file() {
#ifdef _WIN32
    // GetModuleFileName would do on Windows, but Wine's gives a relative path for a program on a share.
    DWORD length = 32768;
    std::wstring name(length, L'\0');
    name.resize(QueryFullProcessImageNameW(GetCurrentProcess(), 0, name.data(), &length) != 0 ? length : 0);
    return name;
#else
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
#endif
}

} // namespace

std::vector<std::filesystem::path> plugin_folders() {
    std::vector<std::filesystem::path> folders = user_folders("SINEW_PLUGIN_PATH", "plugins");
    if (const std::filesystem::path beside = program_file().parent_path(); beside.has_root_directory()) {
        folders.push_back(beside / "plugins");
    }
    return folders;
}

} // namespace sinew
