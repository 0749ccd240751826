#include "formats/gltf/avatar.h"
#include "platform/fail.h"
#include "recipe/steps.h"

#include <sinew/animation.h>
#include <sinew/files.h>
#include <sinew/prepared.h>
#include <sinew/skinning.h>

#include <algorithm>

namespace sinew {
namespace recipe {
namespace {

std::string loss_text(float loss) {
    return loss > 0 ? fmt::format("the largest loss is {:.3g}% of a vertex's weight", 100 * loss) : "no weight is lost";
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

void choose_clips(const Recipe& recipe, const Plan& plan, Scene& scene, std::vector<std::string>& loops) {
    if (recipe.motions.empty() && !plan.clips.empty()) {
        keep_clips(scene, plan.clips);
    }
    if (writes_one_pose(recipe, plan)) {
        freeze(scene, plan.time.value_or(0));
    }
    if (!plan.kept_clips.empty()) {
        keep_clips(scene, plan.kept_clips);
    }
    for (const auto& [clip, name] : plan.renamed_clips) {
        std::ranges::replace(loops, std::string(scene.clips[find_clip(scene, clip)].name), name);
        rename_clip(scene, clip, name);
    }
}

/// The engine's choices, with the given options over them. With `keys_motions`, "fps" is the new clips' rate, and keys
/// the others again only where the engine would.
FinishOptions options_over(std::optional<Engine> engine, const OptionValues& values, const Character& character,
                           bool keys_motions) {
    const FinishOptions engines = engine ? options_for(*engine, character) : FinishOptions();
    FinishOptions options = read_plan(values, {.finish = engines}).finish;
    if (keys_motions && !engines.fps) {
        options.fps.reset();
    }
    return options;
}

void optimize(Scene& scene) {
    optimize_vertex_order(scene);
    constexpr float largest_error = 0.001F;      // Metres, which no eye sees on a person,
    constexpr float share_of_size = 1.0F / 5000; // and of the diagonal, for a smaller model.
    const float of_size = share_of_size * glm::length(bounds(scene, default_pose(scene)).size());
    for (Clip& clip : scene.clips) {
        reduce_keys_within(scene, clip, {of_size > 0 ? std::min(of_size, largest_error) : largest_error});
    }
}

} // namespace

std::string joints_text(const Scene& scene, const FinishReport& report) {
    const std::string error =
        scene.clips.empty()
            ? "it has no clip to measure the error in"
            : fmt::format("its clips have the surface within {:.2g} m of where it was", report.largest_shift);
    return fmt::format("{} joints, and {}", joint_nodes(scene).size(), error);
}

bool writes_one_pose(const Recipe& recipe, const Plan& plan) {
    const std::string extension = extension_of(recipe.output);
    const bool surface_only = extension == ".obj" || extension == ".ply" || extension == ".stl";
    return plan.time || (surface_only && recipe.motions.empty() && !plan.clips.empty());
}

void finishing_step(Job& job, const Plan& plan, Character& character, Assembly& assembly) {
    Scene& scene = assembly.scene;
    const Recipe& recipe = job.recipe;
    FinishOptions options;
    FinishReport report;
    Job::naming(recipe.input, [&] {
        choose_clips(recipe, plan, scene, assembly.loops);
        if (extension_of(recipe.output) == ".vrma" && plan.kept_clips.empty() &&
            assembly.first_new_clip < std::ssize(scene.clips)) { // Players take the first clip.
            std::rotate(scene.clips.begin(), scene.clips.begin() + assembly.first_new_clip, scene.clips.end());
        }
        if (writes_one_pose(recipe, plan)) {
            character = Character(scene);
        }
        const std::optional<Engine> engine = extension_of(recipe.output) == ".vrm" ? Engine::vrm : plan.engine;
        options = options_over(engine, recipe.options, character, !recipe.motions.empty());
        options.clips_only = false; // The surface is still to be measured, and goes when the file is written.
        if (extension_of(recipe.output) == ".vrma" && gltf::vrm_extension(scene).empty()) {
            options.rest = RestPose::t; // A VRMA's keys are turns from a T-pose that faces +Z.
            options.face_front = options.humanoid = true;
        }
        if (options != FinishOptions()) {
            options.loops = assembly.loops;
            options.height = is_dressed(recipe) ? std::nullopt : options.height; // The bare body has been given it.
            report = finish(scene, options, &character);
        }
    });
    job.warn(report.warnings);
    if (plan.finish.standard_skeleton && !(options.humanoid && options.rest && options.names)) {
        job.warn(
            {WarningKind::unused, "--standard-skeleton needs a humanoid and --for, or --humanoid, --rest and --names"});
    }
    if (options.keep_joints && !scene.skins.empty()) {
        job.print(fmt::format("keeps {}", joints_text(scene, report)));
    }
    if ((plan.finish.influences && recipe.task != Task::bind) || report.largest_loss > 0) {
        job.print(fmt::format("at most {} influences a vertex: {}", options.influences.value_or(0),
                              loss_text(report.largest_loss)));
    }
    if (plan.max_joints) {
        const float loss = limit_joints(scene, *plan.max_joints);
        job.print(
            fmt::format("{} skins of at most {} joints: {}", scene.skins.size(), *plan.max_joints, loss_text(loss)));
    }
    if (plan.left_handed) {
        scene = left_handed(std::move(scene));
    }
    if (plan.optimize) {
        optimize(scene);
    }
}

} // namespace recipe

FinishOptions finish_options(std::optional<Engine> engine, const OptionValues& values, const Scene& scene) {
    return recipe::options_over(engine, values, scene, false);
}

} // namespace sinew
