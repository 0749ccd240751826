// The plugins of one run of the command, as its options ask for them.
#pragma once

#include <sinew/plugin_host.h>
#include <sinew/recipe.h>

namespace sinew::cli {

/// A host that heeds --no-plugins and --set.
[[nodiscard]] std::unique_ptr<PluginHost> start_plugins(const OptionValues& values, PluginHostOptions options);

/// The same for a command that logs to the console. Threads may share it.
struct Loader {
    explicit Loader(const OptionValues& values);

    std::unique_ptr<PluginHost> plugins;
    std::vector<Format> formats;
};

} // namespace sinew::cli
