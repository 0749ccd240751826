#include "batch.h"
#include "commands.h"
#include "finisher.h"
#include "letter_case.h"

#include <sinew/animation.h>
#include <sinew/prepared.h>
#include <sinew/skinning.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

struct ConvertCall {
    Batch batch;
    Finisher finisher;
    std::vector<std::string> clips;
    std::optional<float> time;
    std::optional<int> max_joints;
    bool left_handed = false;
    bool optimize = false;
};

bool has_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

/// Makes a moment of the first clip the default pose, and keeps no clip.
void freeze(Scene& scene, float time) {
    Pose pose;
    sample(scene, scene.clips[find_clip(scene, "0")], time, pose);
    scene.clips.clear();
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        scene.nodes[node].local = pose.locals[node];
        scene.nodes[node].morph_weights = pose.morph_weights[node];
    }
}

void run_convert(const ConvertCall& call, Job& job) {
    const bool surface_only = has_extension(job.output, {".obj", ".ply", ".stl"});
    const bool freezes = call.time || (surface_only && !call.clips.empty());
    if (freezes && call.clips.size() > 1) {
        throw UsageError("one pose is written, so give one --clip");
    }
    Scene scene = job.load();
    Job::naming(job.input, [&] {
        if (!call.clips.empty()) {
            keep_clips(scene, call.clips);
        }
        if (freezes) {
            freeze(scene, call.time.value_or(0));
        }
    });
    scene = call.finisher.finished(job, std::move(scene));
    if (call.max_joints) {
        const float loss = limit_joints(scene, *call.max_joints);
        job.print(
            fmt::format("{} skins of at most {} joints: {}", scene.skins.size(), *call.max_joints, loss_text(loss)));
    }
    if (call.left_handed) {
        scene = left_handed(std::move(scene));
    }
    if (call.optimize) {
        optimize_vertex_order(scene);
        constexpr float largest_error = 0.001F;      // Metres, which no eye sees on a person,
        constexpr float share_of_size = 1.0F / 5000; // and of the diagonal, for a smaller model.
        const float of_size = share_of_size * glm::length(bounds(scene, default_pose(scene)).size());
        for (Clip& clip : scene.clips) {
            reduce_keys_within(scene, clip, {of_size > 0 ? std::min(of_size, largest_error) : largest_error});
        }
    }
    call.finisher.save(job, std::move(scene));
}

} // namespace

void add_convert(Arguments& program) {
    const auto call = std::make_shared<ConvertCall>();
    Arguments arguments = program.subcommand("convert", "Writes a model in another format");
    call->batch.declare(arguments, {"FILE", "", "The model or motion", true}, "glb");
    arguments.add({"--clip", "NAME|INDEX", "Keeps only this clip; may repeat. OBJ, PLY and STL get its pose"},
                  call->clips);
    arguments.add({"--time", "SECONDS", "Makes that moment of the clip the default pose, and keeps no clip"},
                  call->time, -1e9F, 1e9F);
    arguments.add({"--max-joints", "N", "Splits skins of more than N joints"}, call->max_joints, 3, 65536);
    arguments.flag("--left-handed", "Mirrors Z and reverses the winding, for Direct3D", call->left_handed);
    arguments.flag("--optimize", "Reorders for the vertex cache, and drops redundant keys", call->optimize);
    call->batch.declare_checks(arguments);
    call->finisher.declare(arguments);
    arguments.footer("Example: sinew convert hero.fbx --influences 4 -o hero.glb");
    arguments.on_run([call] { call->batch.run([&call](Job& job) { run_convert(*call, job); }); });
}

} // namespace sinew::cli
