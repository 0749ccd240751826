#include "job.h"

#include "console.h"

#include <sinew/files.h>
#include <sinew/plugin_host.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

void log_for_plugin(LogLevel level, std::string_view line) {
    (level == LogLevel::info ? note : (level == LogLevel::warning ? warn : print_error))(line);
}

} // namespace

void Loader::declare(Arguments& arguments) {
    arguments.choice<Axis>("--up", "The input's axis that points up, where it is not y", options_.up,
                           {{"x", Axis::x},
                            {"y", Axis::y},
                            {"z", Axis::z},
                            {"-x", Axis::negative_x},
                            {"-y", Axis::negative_y},
                            {"-z", Axis::negative_z}});
    arguments.add({"--scale", "FACTOR", "Multiplies the input's lengths: 0.01 for centimetres"}, options_.scale, 1e-9F,
                  1e9F);
    arguments.flag("--allow-outside-buffers", "Lets a glTF file read buffers from outside its folder",
                   options_.allow_outside_buffers);
    arguments.flag("--no-plugins", "Loads no plugins", no_plugins_);
    arguments.add({"--set", "NAME=VALUE", "Sets a plugin's variable; may repeat"}, settings_);
}

LoadOptions Loader::options() {
    LoadOptions options = options_;
    options.extra_formats = plugin_formats();
    return options;
}

PluginHost& Loader::plugins() {
    const std::scoped_lock lock(plugins_lock_);
    if (!plugins_) {
        plugins_ = start_plugins({.log = log_for_plugin});
        plugin_formats_ = plugins_->formats();
    }
    return *plugins_;
}

std::span<const Format> Loader::plugin_formats() {
    static_cast<void>(plugins());
    return plugin_formats_;
}

std::unique_ptr<PluginHost> Loader::start_plugins(PluginHostOptions options) const {
    if (no_plugins_) {
        options.folders.clear();
    }
    auto host = std::make_unique<PluginHost>(std::move(options));
    for (const std::string& setting : settings_) {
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

Job::Job(Loader& loader, std::filesystem::path input_file) : input(std::move(input_file)), loader_(loader) {}

Job::Job(Loader& loader, std::filesystem::path input_file, std::filesystem::path output_file, OutputPlan& plan,
         bool quiet)
    : input(std::move(input_file)), output(std::move(output_file)), outcome{input, output}, loader_(loader),
      plan_(&plan), quiet_(quiet) {}

Scene Job::load() {
    Scene scene = load(input, loader_.options());
    pass_on(scene.warnings);
    outputs_.record().misses_source = std::ranges::count(scene.warnings, WarningKind::missing_file, &Warning::kind) > 0;
    return scene;
}

Scene Job::load(const std::filesystem::path& path) {
    LoadOptions options = loader_.options();
    options.up.reset();
    options.scale.reset();
    Scene scene = load(path, options);
    for (const Warning& warning : scene.warnings) {
        say(warning);
    }
    return scene;
}

Scene Job::load(const std::filesystem::path& path, LoadOptions options) {
    options.progress = progress();
    Scene scene = sinew::load(path, options);
    if (plan_ != nullptr) {
        plan_->add_input(path, scene.sources);
    }
    for (const std::string& source : scene.sources) {
        try {
            outputs_.add_source(to_path(source));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): a file that cannot be read has had its warning.
        }
    }
    return scene;
}

void Job::require_own(const std::filesystem::path& file, std::string_view advice) {
    if (!outputs_.may_replace(file)) {
        throw Error(ErrorKind::failed,
                    fmt::format("{}: is not replaced, as Sinew did not write it or it has been changed since; {}",
                                to_utf8(file), advice));
    }
}

void Job::claim_for_batch(const std::filesystem::path& file) {
    if (batch_ == nullptr || file.empty()) {
        return;
    }
    if (!batch_->force) {
        require_own(file, "move it away, or add --force");
    }
    outputs_.add_unnamed(file);
}

void Job::join(const BatchCall& batch) {
    batch_ = &batch;
    outputs_.record() = {.command = batch.command, .options = batch.options, .input = real_path(input)};
    // Before they are read, so that a change in the meantime makes the output out of date.
    outputs_.add_source(input);
    for (const std::filesystem::path& file : batch.dependencies) {
        outputs_.add_source(file);
    }
    claim_for_batch(output);
    claim_for_batch(outcome.preview);
}

void Job::will_write(const std::filesystem::path& file, const std::string& role) {
    plan_->add_output(file, role);
    static_cast<void>(OutputFile(file));
    require_own(file, fmt::format("it would be {}, so move it away or choose another output", role));
    outputs_.add_unnamed(file);
}

void Job::will_write_frame(const std::filesystem::path& file) {
    plan_->add_output(file, "a frame");
    static_cast<void>(OutputFile(file));
    claim_for_batch(file);
}

void Job::commit() {
    refuse_loss_in_place(input, output, losses_);
    outputs_.commit();
}

void Job::save(const Scene& scene, SaveOptions options, const std::filesystem::path& file) {
    options.extra_formats = loader_.plugin_formats();
    options.plan = plan_;
    pass_on(sinew::save(scene, file.empty() ? output : file, options));
}

void Job::print(const std::string& line) {
    outcome.results.push_back(line);
    if (!quiet_) {
        cli::print(line);
    }
}

void Job::warn(const Warning& warning) {
    pass_on({{warning.kind, to_utf8(input) + ": " + warning.text}});
}

void Job::warn(const Warnings& warnings) {
    for (const Warning& warning : warnings) {
        warn(warning);
    }
}

void Job::warn_of_others(const Warnings& warnings) {
    for (const Warning& warning : warnings) {
        say({warning.kind, to_utf8(input) + ": " + warning.text});
    }
}

void Job::pass_on(const Warnings& warnings) {
    for (const Warning& warning : warnings) {
        say(warning);
        if (warning.kind == WarningKind::left_out) {
            losses_.push_back(warning);
        }
    }
}

void Job::say(const Warning& warning) {
    outcome.warnings.push_back(warning);
    cli::warn(to_string(warning));
}

Progress Job::progress() const {
    if (quiet_) {
        return {};
    }
    return [](std::string_view stage, float done) {
        show_progress(stage, done);
        return true;
    };
}

void Job::naming(const std::filesystem::path& file, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        throw Error(error.kind(), to_utf8(file) + ": " + error.what());
    }
}

} // namespace sinew::cli
