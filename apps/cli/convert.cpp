#include "batch.h"
#include "commands.h"
#include "letter_case.h"

#include <sinew/animation.h>
#include <sinew/skinning.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

struct ConvertCall {
    Batch batch;
    std::optional<std::string> clip;
    std::optional<float> time;
    std::optional<int> influences;
    std::optional<int> max_joints;
    bool left_handed = false;
    bool optimize = false;
    bool compress = false;
};

bool has_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

/// Keeps only one clip; or, with a time, makes that moment of it the default pose.
void keep_clip(Scene& scene, const std::string& name, std::optional<float> time) {
    const Index index = find_clip(scene, name);
    Clip clip = std::move(scene.clips[index]);
    scene.clips.clear();
    if (!time) {
        scene.clips.push_back(std::move(clip));
        return;
    }
    Pose pose;
    sample(scene, clip, *time, pose);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        scene.nodes[node].local = pose.locals[node];
        scene.nodes[node].morph_weights = pose.morph_weights[node];
    }
}

std::string loss_text(float loss) {
    return loss > 0 ? fmt::format("the largest loss is {:.3g}% of a vertex's weight", 100 * loss) : "no weight is lost";
}

void run_convert(const ConvertCall& call, Job& job) {
    if (call.compress && !has_extension(job.output, {".glb", ".gltf"})) {
        throw UsageError("--compress is for .glb and .gltf outputs");
    }
    Scene scene = job.load();
    if (call.clip || call.time) {
        const bool surface_only = has_extension(job.output, {".obj", ".ply", ".stl"});
        const std::optional<float> time = surface_only ? call.time.value_or(0) : call.time;
        Job::naming(job.input, [&] { keep_clip(scene, call.clip.value_or("0"), time); });
    }
    if (call.influences) {
        const float loss = limit_influences(scene, *call.influences);
        job.print(fmt::format("at most {} influences a vertex: {}", *call.influences, loss_text(loss)));
    }
    if (call.max_joints) {
        const float loss = limit_joints(scene, *call.max_joints);
        job.print(
            fmt::format("{} skins of at most {} joints: {}", scene.skins.size(), *call.max_joints, loss_text(loss)));
    }
    if (call.left_handed) {
        scene = left_handed(std::move(scene));
    }
    if (call.optimize || call.compress) {
        optimize_vertex_order(scene);
    }
    if (call.optimize) {
        for (Clip& clip : scene.clips) {
            reduce_keys(scene, clip);
        }
    }
    job.save(scene, {.compress = call.compress});
}

} // namespace

void add_convert(Arguments& program) {
    const auto call = std::make_shared<ConvertCall>();
    Arguments arguments = program.subcommand("convert", "Writes a model in another format");
    call->batch.declare(arguments, {"FILE", "", "The model or motion", true}, "glb");
    arguments.add({"--clip", "NAME|INDEX", "Keeps only this clip; OBJ, PLY and STL get its pose"}, call->clip);
    arguments.add({"--time", "SECONDS", "Makes that moment of the clip the default pose, and keeps no clip"},
                  call->time, -1e9F, 1e9F);
    arguments.add({"--influences", "N", "Keeps the N strongest joints of each vertex"}, call->influences, 1, 8);
    arguments.add({"--max-joints", "N", "Splits skins of more than N joints"}, call->max_joints, 3, 65536);
    arguments.flag("--left-handed", "Mirrors Z and reverses the winding, for Direct3D", call->left_handed);
    arguments.flag("--optimize", "Reorders for the vertex cache, and drops redundant keys", call->optimize);
    arguments.flag("--compress", "Writes glTF with EXT_meshopt_compression", call->compress);
    arguments.footer("Example: sinew convert hero.fbx --influences 4 -o hero.glb");
    arguments.on_run([call] { call->batch.run([&call](Job& job) { run_convert(*call, job); }); });
}

} // namespace sinew::cli
