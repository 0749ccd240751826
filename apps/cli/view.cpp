#include "commands.h"
#include "console.h"
#include "loader.h"

#include "viewer.h"

namespace sinew::cli {

void add_view(Arguments& program) {
    struct ViewCall {
        OptionValues values;
        viewer::ViewerOptions options;
    };
    const auto call = std::make_shared<ViewCall>();
    Arguments command = program.subcommand("view", "Opens the viewer");
    command.add({"FILE", "", "Models or recipes to step through; motions after the first play on it"},
                call->options.files);
    command.add({"--settings", "FILE", "Remembers the viewer's settings here, instead of in the user's folder"},
                call->options.settings);
    command.add_options(call->values, in_any_task, "Reading");
    command.footer("Example: sinew view hero.obj walk.bvh");
    command.on_run([call] {
        call->options.load = call->values;
        call->options.load.erase("plugins");
        call->options.load.erase("set");
        call->options.start_plugins = [&call](PluginHostOptions host) {
            return start_plugins(call->values, std::move(host));
        };
        call->options.log = [](LogLevel level, std::string_view line) {
            if (level != LogLevel::info) {
                (level == LogLevel::warning ? warn : print_error)(line);
            }
        };
        viewer::run_viewer(call->options);
    });
}

} // namespace sinew::cli
