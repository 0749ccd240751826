// The viewer's way in.
#pragma once

#include <sinew/options.h>
#include <sinew/plugin_host.h>

namespace sinew::viewer {

struct ViewerOptions {
    std::vector<std::filesystem::path> files;
    std::filesystem::path settings; ///< Empty for the one in the user's configuration folder.
    OptionValues load;              ///< Such as "up" and "scale".
    std::function<std::unique_ptr<PluginHost>(PluginHostOptions)> start_plugins;
    std::function<void(LogLevel, std::string_view)> log; ///< Hears of every notice that the viewer shows.
};

/// Returns when the window has been closed. Throws `device` where there is no display, or drawing fails for good.
void run_viewer(const ViewerOptions& options);

} // namespace sinew::viewer
