#include "settings.h"

#include <sinew/files.h>
#include <sinew/json.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace sinew::viewer {
namespace {

constexpr int settings_version = 1;
constexpr std::size_t widest_window = 65536; // Pixels.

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

/// An empty object where there is no file, and null where it is damaged.
std::unique_ptr<JsonDocument> read_settings_json(const std::filesystem::path& path) {
    std::error_code missing;
    std::ostringstream text;
    if (std::filesystem::is_regular_file(path, missing)) {
        text << std::ifstream(path, std::ios::binary).rdbuf();
    } else {
        text << "{}";
    }
    try {
        auto document = std::make_unique<JsonDocument>(text.str(), to_utf8(path));
        return document->root().is_object() ? std::move(document) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

template <typename Value>
Value setting_from(const Json& json) {
    Value value{};
    if constexpr (std::is_same_v<Value, bool>) {
        value = json.boolean(false);
    } else if constexpr (std::is_same_v<Value, int>) {
        value = static_cast<int>(std::min(json.count(), widest_window));
    } else if constexpr (std::is_same_v<Value, float>) {
        value = json.number(0);
    } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
        for (const Json& item : json.items()) {
            value.emplace_back(item.text());
        }
    } else {
        for (const std::string& key : json.keys()) {
            value[key] = json[key.c_str()].text();
        }
    }
    return value;
}

template <typename Value>
std::string setting_text(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return fmt::format("{}", value);
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return json_string(value);
    } else if constexpr (requires { value.first; }) {
        return json_string(value.first) + ": " + json_string(value.second);
    } else {
        std::vector<std::string> items(value.size());
        std::ranges::transform(value, items.begin(), setting_text<typename Value::value_type>);
        const std::string list = fmt::format("{}", fmt::join(items, ", "));
        return std::is_same_v<Value, std::vector<std::string>> ? "[" + list + "]" : "{" + list + "}";
    }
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
    const std::unique_ptr<JsonDocument> stored = read_settings_json(path);
    if (!stored) {
        warnings.push_back({WarningKind::repaired, to_utf8(path) + ": not a JSON object; using the default settings"});
        return settings;
    }
    each_setting(settings, [&]<typename Value>(const char* key, Value& value) {
        try {
            if (const Json json = stored->root()[key]) {
                value = setting_from<Value>(json);
            }
        } catch (const Error&) {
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
    std::map<std::string, std::string> members{{"version", std::to_string(settings_version)}};
    if (const std::unique_ptr<JsonDocument> stored = read_settings_json(path)) {
        for (const auto& [key, value] : stored->root().members()) {
            if (key != "version" || (value.is_number() && value.number(0) > settings_version)) {
                members[std::string(key)] = value.raw();
            }
        }
    } else {
        std::filesystem::rename(path, std::filesystem::path(path) += ".bak", shows_in_the_write);
    }
    each_setting(settings, [&](const char* key, const auto& value) { members[key] = setting_text(value); });
    std::string text;
    for (const auto& [key, value] : members) {
        text += fmt::format("{}\n  {}: {}", text.empty() ? "{" : ",", json_string(key), value);
    }
    write_file(path, text + "\n}\n");
}

} // namespace sinew::viewer
