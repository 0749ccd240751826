#include "job.h"

#include "console.h"

#include <sinew/files.h>

namespace sinew::cli {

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
}

LoadOptions Loader::options() {
    LoadOptions options = options_;
    options.extra_formats = plugin_formats();
    return options;
}

std::span<const Format> Loader::plugin_formats() {
    return {};
}

Job::Job(Loader& loader, std::filesystem::path input_file, std::filesystem::path output_file, bool in_batch)
    : input(std::move(input_file)), output(std::move(output_file)), loader_(loader), in_batch_(in_batch) {}

Scene Job::load() {
    return load(input, loader_.options());
}

Scene Job::load(const std::filesystem::path& path) {
    LoadOptions options = loader_.options();
    options.up.reset();
    options.scale.reset();
    return load(path, options);
}

Scene Job::load(const std::filesystem::path& path, LoadOptions options) {
    options.progress = progress();
    Scene scene = sinew::load(path, options);
    pass_on(scene.warnings);
    return scene;
}

void Job::save(const Scene& scene, SaveOptions options) {
    options.extra_formats = loader_.plugin_formats();
    pass_on(sinew::save(scene, output, options));
}

void Job::print(const std::string& line) {
    results_.push_back(line);
    if (!in_batch_) {
        cli::print(line);
    }
}

void Job::warn(const std::string& warning) {
    pass_on({to_utf8(input) + ": " + warning});
}

void Job::warn(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        warn(warning);
    }
}

void Job::pass_on(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        warnings_.push_back(warning);
        cli::warn(warning);
    }
}

Progress Job::progress() const {
    if (in_batch_) {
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
