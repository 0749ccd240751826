#include "loader.h"

#include "arguments.h"
#include "console.h"

namespace sinew::cli {
namespace {

void log_for_plugin(LogLevel level, std::string_view line) {
    (level == LogLevel::info ? note : (level == LogLevel::warning ? warn : print_error))(line);
}

} // namespace

std::unique_ptr<PluginHost> start_plugins(const OptionValues& values, PluginHostOptions options) {
    if (const auto wanted = values.find("plugins"); wanted != values.end() && wanted->second == "false") {
        options.folders.clear();
    }
    auto host = std::make_unique<PluginHost>(std::move(options));
    for (auto [given, end] = values.equal_range("set"); given != end; ++given) {
        const std::string& setting = given->second;
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw UsageError("--set: \"" + setting + "\" is not NAME=VALUE");
        }
        try {
            host->parse_variable(setting.substr(0, equals), setting.substr(equals + 1));
        } catch (const Error& error) {
            throw UsageError(std::string("--set: ") + error.what());
        }
    }
    return host;
}

Loader::Loader(const OptionValues& values)
    : plugins(start_plugins(values, {.log = log_for_plugin})), formats(plugins->formats()) {}

} // namespace sinew::cli
