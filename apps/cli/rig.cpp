#include "attachments.h"
#include "batch.h"
#include "commands.h"
#include "finisher.h"
#include "review.h"

#include <sinew/files.h>
#include <sinew/rig.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sinew::cli {
namespace {

struct RigCall {
    Batch batch;
    Finisher finisher;
    std::string template_word;
    std::filesystem::path template_file;
    std::filesystem::path markers_file;
    std::filesystem::path markers_output;
    std::vector<std::string> attach;
    bool keep_fused = false;
    RigOptions options;
    RigOptions stored; ///< What the marker file holds.
};

std::string kind_of_body(const RigReport& report) {
    if (report.template_name == rig_templates().back()) {
        return "a free skeleton";
    }
    return (report.template_name.starts_with('a') ? "an " : "a ") + report.template_name;
}

/// The corrections that were given go with the joints.
void save_every_marker(const RigCall& call, std::vector<Marker> markers) {
    RigOptions stored = call.stored;
    stored.markers = std::move(markers);
    save_marker_file(stored, call.markers_output);
}

void run_rig(const RigCall& call, Job& job) {
    Scene scene = job.load();
    RigOptions options = call.options;
    options.progress = job.progress();
    Scene skeleton;
    if (!call.template_file.empty()) {
        skeleton = job.load(call.template_file);
        options.template_skeleton = &skeleton;
    }
    RigReport report;
    Job::naming(job.input, [&] {
        try {
            report = rig(scene, options);
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::failed && !call.markers_output.empty()) {
                save_every_marker(call, guess_markers(scene, options));
                job.commit();
            }
            throw;
        }
    });
    job.warn(report.warnings);
    job.fit = report;
    voice_doubts(job, scene);
    call.finisher.save(job, call.finisher.finished(job, scene));
    if (!call.markers_output.empty()) {
        save_every_marker(call, report.markers);
    }
    const bool turned = report.placement.rotation != Transform().rotation;
    job.print(fmt::format("fitted {} with {} joints{}",
                          options.template_skeleton != nullptr ? to_utf8(call.template_file.filename())
                                                               : kind_of_body(report),
                          scene.skins.front().joints.size(), turned ? ", and turned it upright to face +Z" : ""));
}

/// Reads what all the inputs share.
void prepare_rig(RigCall& call) {
    call.batch.also_writes("--save-markers", call.markers_output, call.markers_file);
    if (!call.markers_file.empty()) {
        Warnings ignored;
        call.options = call.stored = load_marker_file(call.markers_file);
        call.batch.has_read(call.markers_file, ignored);
    }
    const std::vector<std::string> names = rig_templates();
    if (std::count(names.begin(), names.end(), call.template_word) > 0) {
        call.options.template_name = call.template_word;
    } else if (!call.template_word.empty()) {
        call.template_file = to_path(call.template_word);
        if (!call.template_file.has_extension()) {
            throw UsageError(fmt::format("--template: \"{}\" is not {} or a file with a skeleton", call.template_word,
                                         fmt::join(names, ", ")));
        }
        call.batch.dependencies.push_back(call.template_file);
    }
    call.options.upright = call.batch.loader().options_without_plugins().up.has_value();
    call.options.attach = parse_attachments(call.attach);
    call.options.keep_fused = call.keep_fused;
}

} // namespace

void add_rig(Arguments& program) {
    const auto call = std::make_shared<RigCall>();
    Arguments arguments = program.subcommand("rig", "Fits a skeleton to a mesh, and binds it");
    static const std::string template_help =
        fmt::format("{}, or a file with a skeleton (default: the best fit)", fmt::join(rig_templates(), ", "));
    call->batch.declare(arguments, {"MESH", "", "The character", true}, "glb");
    arguments.add({"--template", "NAME|FILE", template_help}, call->template_word);
    arguments.add({"--markers", "FILE", "Pins the joints in this marker file, and makes its corrections"},
                  call->markers_file);
    declare_attach(arguments, call->attach);
    arguments.flag("--keep-fused", "Does not part limbs that touch the body in one skin", call->keep_fused);
    arguments.add({"--save-markers", "FILE", "Writes every joint to a marker file, to edit and give back"},
                  call->markers_output);
    call->batch.declare_checks(arguments);
    call->finisher.declare(arguments);
    arguments.footer("Example: sinew rig hero.obj --height 1.8 --centre -o hero.glb");
    arguments.on_run([call] {
        prepare_rig(*call);
        call->batch.run([&call](Job& job) { run_rig(*call, job); });
    });
}

} // namespace sinew::cli
