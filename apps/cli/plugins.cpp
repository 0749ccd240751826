#include "batch.h"
#include "commands.h"
#include "console.h"

#include <sinew/files.h>
#include <sinew/plugin_host.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

/// As --set takes it.
std::string spelled_value(const PluginValue& value) {
    return std::holds_alternative<std::string>(value) ? '"' + to_string(value) + '"' : to_string(value);
}

void print_plugin_row(std::string_view heading, const std::string& text, const std::string& help = "") {
    print(help.empty() ? fmt::format("  {:9}{}", heading, text) : fmt::format("  {:9}{:26} {}", heading, text, help));
}

void print_plugin(const PluginHost& host, const Plugin& plugin) {
    print(plugin.name.empty() ? to_utf8(plugin.path.filename())
                              : plugin.name + (plugin.description.empty() ? "" : ": " + plugin.description));
    if (!plugin.name.empty()) {
        print_plugin_row("author", plugin.author);
        print_plugin_row("version", plugin.version);
    }
    print_plugin_row("path", to_utf8(plugin.path));
    if (plugin.state != PluginState::active) {
        print_plugin_row("state", "refused: " + plugin.reason);
        return;
    }
    print_plugin_row("state", "active");
    for (const PluginAction& action : host.actions()) {
        if (action.plugin == plugin.name) {
            print_plugin_row("action", action.name.substr(plugin.name.size() + 1), action.help);
        }
    }
    for (const PluginVariable& variable : host.variables()) {
        if (variable.plugin == plugin.name) {
            print_plugin_row("--set",
                             variable.name.substr(plugin.name.size() + 1) + "=" + spelled_value(variable.value),
                             variable.help);
        }
    }
}

void list_plugins(bool no_plugins) {
    const std::vector<std::filesystem::path> folders =
        no_plugins ? std::vector<std::filesystem::path>() : plugin_folders();
    const PluginHost host({.folders = folders});
    for (const Plugin& plugin : host.plugins()) {
        print_plugin(host, plugin);
        print("");
    }
    for (const Format& format : host.formats()) {
        std::string line = format.name + (format.read ? (format.write ? " reads and writes" : " reads") : " writes");
        for (const std::string& extension : format.extensions) {
            line += " " + extension;
        }
        print(line);
    }
    if (host.plugins().empty()) {
        print("no plugins");
    }
    for (const std::filesystem::path& folder : folders) {
        print(folder.has_root_directory() ? "searched " + to_utf8(folder)
                                          : "skipped " + to_utf8(folder) + ", which is not an absolute path");
    }
}

struct PluginCall {
    std::string action;
    Batch batch;
};

void run_plugin(PluginCall& call) {
    PluginHost& host = *call.batch.loader().plugins;
    std::string action;
    try {
        action = host.find_action(call.action).name;
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    for (const Plugin& plugin : host.plugins()) {
        if (plugin.state != PluginState::refused && plugin.name == host.find_action(action).plugin) {
            call.batch.dependencies.push_back(plugin.path);
        }
    }
    call.batch.run([&host, &action](Job& job) {
        Scene scene = job.load();
        Job::naming(job.recipe.input, [&] { job.warn(host.run(action, scene, job.options.progress)); });
        job.save(scene, job.recipe.output);
    });
}

} // namespace

void add_plugins(Arguments& program) {
    Arguments plugins = program.subcommand("plugins", "Lists the plugins, or runs one's action");

    const auto no_plugins = std::make_shared<bool>(false);
    Arguments list = plugins.subcommand("list", "Shows each plugin's state, actions and variables");
    list.flag("--no-plugins", "Loads no plugins", *no_plugins);
    list.on_run([no_plugins] { list_plugins(*no_plugins); });

    const auto call = std::make_shared<PluginCall>();
    Arguments run = plugins.subcommand("run", "Changes a model with a plugin's action");
    run.add({"ACTION", "", "As \"sinew plugins list\" names it", true}, call->action);
    call->batch.declare(run, {"FILE", "", "The model", true}, "glb");
    run.add_options(call->batch.recipe.options, in_any_task, "Reading");
    run.footer("Example: sinew plugins run simplify hero.glb --set ratio=0.25 -o small.glb");
    run.on_run([call] { run_plugin(*call); });
}

} // namespace sinew::cli
