#include "commands.h"
#include "console.h"
#include "job.h"

#include "viewer.h"

namespace sinew::cli {

void add_view(Arguments& program) {
    struct ViewCall {
        Loader loader;
        viewer::ViewerOptions options;
    };
    const auto call = std::make_shared<ViewCall>();
    Arguments command = program.subcommand("view", "Opens the viewer");
    command.add({"FILE", "", "Models to step through; motions after the first play on it"}, call->options.files);
    command.add({"--settings", "FILE", "Remembers the viewer's settings here, instead of in the user's folder"},
                call->options.settings);
    call->loader.declare(command);
    command.footer("Example: sinew view hero.obj walk.bvh");
    command.on_run([call] {
        call->options.load = call->loader.options_without_plugins();
        call->options.start_plugins = [&call](PluginHostOptions host) {
            return call->loader.start_plugins(std::move(host));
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
