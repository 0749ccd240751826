#include "settings.h"

#include <sinew/files.h>

#include <nlohmann/json.hpp>

#include <fstream>

namespace sinew::viewer {
namespace {

constexpr int settings_version = 1;

/// The keys are part of the file's format: add to them, but never rename one or change its meaning.
template <typename AnySettings, typename Visit>
void each_setting(AnySettings& settings, const Visit& visit) {
    visit("window_width", settings.window_width);
    visit("window_height", settings.window_height);
    visit("maximised", settings.maximised);
    visit("interface_scale", settings.interface_scale);
    visit("sidebar", settings.sidebar);
    visit("floor", settings.floor);
    visit("follow", settings.follow);
    visit("loop", settings.loop);
    visit("recent_files", settings.recent_files);
    visit("disabled_plugins", settings.disabled_plugins);
    visit("draft", settings.draft);
    visit("finishing", settings.finishing);
}

/// An empty object where there is no file, and no object where it is damaged.
nlohmann::json read_settings_json(const std::filesystem::path& path) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(path, missing)) {
        return nlohmann::json::object();
    }
    std::ifstream file(path, std::ios::binary);
    return nlohmann::json::parse(file, nullptr, false);
}

} // namespace

std::filesystem::path settings_path() {
#ifdef _WIN32
    const wchar_t* roaming = _wgetenv(L"APPDATA");
    const std::filesystem::path folder = roaming != nullptr ? roaming : L"";
#else
    const char* chosen = std::getenv("XDG_CONFIG_HOME");
    const char* home = std::getenv("HOME");
    std::filesystem::path folder = chosen != nullptr ? chosen : "";
    if (!folder.has_root_directory() && home != nullptr) {
        folder = std::filesystem::path(home) / ".config";
    }
#endif
    return folder.has_root_directory() ? folder / "sinew" / "viewer.json" : std::filesystem::path();
}

Settings load_settings(const std::filesystem::path& path, Warnings& warnings) {
    Settings settings;
    const nlohmann::json stored = read_settings_json(path);
    if (!stored.is_object()) {
        warnings.push_back({WarningKind::repaired, to_utf8(path) + ": not a JSON object; using the default settings"});
        return settings;
    }
    each_setting(settings, [&]<typename Value>(const char* key, Value& value) {
        try {
            value = stored.value(key, value);
        } catch (const nlohmann::json::exception&) {
            warnings.push_back(
                {WarningKind::repaired, to_utf8(path) + ": \"" + key + "\" has the wrong type; using its default"});
        }
    });
    settings.interface_scale = std::clamp(settings.interface_scale, least_interface_scale, most_interface_scale);
    return settings;
}

void save_settings(const Settings& settings, const std::filesystem::path& path) {
    std::error_code shows_in_the_write;
    std::filesystem::create_directories(path.parent_path(), shows_in_the_write);
    nlohmann::json stored = read_settings_json(path);
    if (!stored.is_object()) {
        std::filesystem::rename(path, std::filesystem::path(path) += ".bak", shows_in_the_write);
        stored = nlohmann::json::object();
    }
    if (!stored["version"].is_number_integer() || stored["version"] < settings_version) {
        stored["version"] = settings_version;
    }
    each_setting(settings, [&](const char* key, const auto& value) { stored[key] = value; });
    write_file(path, stored.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

} // namespace sinew::viewer
