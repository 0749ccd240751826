#include "platform/fail.h"
#include "recipe/step_cache.h"
#include "recipe/steps.h"
#include "rigging/corrections/marker_file.h"

#include <sinew/files.h>

#include <algorithm>

namespace sinew::recipe {
namespace {

std::string fitted_line(const Plan& plan, const RigReport& report, const Scene& scene) {
    std::string kind = (report.template_name.starts_with('a') ? "an " : "a ") + report.template_name;
    if (report.template_name.empty()) {
        kind = to_utf8(plan.skeleton_template.filename());
    } else if (report.template_name == rig_templates().back()) {
        kind += " skeleton";
    }
    const bool turned = report.placement.rotation != Transform().rotation;
    return fmt::format("fitted {} with {} joints{}", kind, scene.skins.front().joints.size(),
                       turned ? ", and turned it upright to face +Z" : "");
}

void fit_skeleton(Job& job, const Plan& plan, RigOptions stored, Assembly& assembly) {
    RigOptions options = stored;
    options.corrections.weights.clear(); // They are made afterwards, so that a new stroke needs no new fit.
    options.upright = plan.rig.upright;
    options.attach = plan.rig.attach;
    options.keep_fused = plan.rig.keep_fused;
    options.progress = job.options.progress;
    Scene skeleton;
    if (names_file(plan.skeleton_template)) {
        skeleton = job.load(plan.skeleton_template);
        options.template_skeleton = &skeleton;
    } else if (!plan.skeleton_template.empty()) {
        options.template_name = to_utf8(plan.skeleton_template);
    }
    const auto save_markers = [&](std::vector<Marker> markers) {
        stored.markers = std::move(markers);
        job.write(plan.save_markers, marker_file_text(stored, plan.save_markers));
    };
    Job::naming(job.recipe.input, [&] {
        try {
            assembly.fit = cached_change(
                job, "rig", [&] { return rigging_key(job.recipe); }, assembly.scene,
                [&] { return rig(assembly.scene, options); });
        } catch (const Error& error) { // The best guess is what a person needs in order to mend it.
            if (error.kind() == ErrorKind::failed && !plan.save_markers.empty()) {
                save_markers(guess_markers(assembly.scene, options));
                job.commit();
            }
            throw;
        }
    });
    job.warn(assembly.fit->warnings);
    job.print(fitted_line(plan, *assembly.fit, assembly.scene));
    if (!plan.save_markers.empty()) {
        save_markers(assembly.fit->markers);
    }
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// Prints "3 joints move nothing: a, b, c", unless there are no items.
void print_findings(Job& job, std::string_view one, std::string_view many, const std::vector<std::string>& items) {
    constexpr std::size_t most = 12;
    std::string line = counted(items.size(), one, many);
    for (std::size_t i = 0; i < std::min(most, items.size()); ++i) {
        line += (i == 0 ? ": " : ", ") + items[i];
    }
    if (!items.empty()) {
        job.print(items.size() > most ? fmt::format("{} and {} more", line, items.size() - most) : line);
    }
}

void print_bind_report(Job& job, const Scene& scene, const BindReport& report) {
    const auto name = [&scene](Index node) {
        return scene.nodes[node].name.empty() ? fmt::format("node {}", node) : scene.nodes[node].name;
    };
    const auto names = [&name](const std::vector<Index>& nodes) {
        std::vector<std::string> list(nodes.size());
        std::transform(nodes.begin(), nodes.end(), list.begin(), name);
        return list;
    };
    std::size_t vertices = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            vertices += primitive.positions.size();
        }
    }
    std::vector<std::string> pieces;
    for (const RigidPiece& piece : report.rigid_pieces) {
        pieces.push_back(fmt::format("{} on {}", counted(piece.triangles, "triangle", "triangles"), name(piece.joint)));
    }
    job.print(fmt::format("bound {} to {}", counted(vertices, "vertex", "vertices"),
                          counted(scene.skins[0].joints.size(), "joint", "joints")));
    print_findings(job, "joint moves nothing", "joints move nothing", names(report.idle_joints));
    print_findings(job, "joint lies outside the mesh", "joints lie outside the mesh", names(report.outside_joints));
    print_findings(job, "piece is bound rigidly", "pieces are bound rigidly", pieces);
}

void bind_skin(Job& job, const Plan& plan, std::span<const Marker> moved, Scene& scene) {
    const int most = BindOptions().influences;
    const BindOptions options{plan.method.value_or(BindMethod::heat),
                              std::min(plan.finish.influences.value_or(most), most), job.options.progress,
                              plan.rig.attach};
    const std::filesystem::path& rig_file = plan.body.empty() ? plan.skeleton : plan.body;
    if (rig_file.empty() && scene.skins.empty()) {
        fail(ErrorKind::bad_argument,
             "{} has no skeleton of its own: give --skeleton FILE or --from BODY, or use \"sinew rig\"",
             to_utf8(job.recipe.input));
    }
    Scene rigged = rig_file.empty() ? Scene{} : job.load(rig_file);
    if (!rig_file.empty() && joint_nodes(rigged).empty()) {
        fail(ErrorKind::bad_input, "{}: has no skeleton", to_utf8(rig_file));
    }
    BindReport report;
    Job::naming(job.recipe.input, [&] {
        const auto key = [&] {
            return fmt::format("{} {} {}", to_string(job.recipe.task), options.influences, rigging_key(job.recipe));
        };
        report = cached_change(job, "bind", key, scene, [&] {
            move_joints(rig_file.empty() ? scene : rigged, moved);
            return plan.body.empty() ? sinew::bind(scene, rig_file.empty() ? scene : rigged, options)
                                     : transfer_weights(scene, rigged, options);
        });
    });
    job.warn(report.warnings);
    print_bind_report(job, scene, report);
}

} // namespace

RigOptions load_edits(Job& job, const Plan& plan) {
    if (job.recipe.edits || plan.markers.empty()) {
        return job.recipe.edits.value_or(RigOptions());
    }
    MarkerFile file = read_marker_file(parse_stored(job.read(plan.markers), plan.markers, marker_format)->root());
    append(job.outcome.warnings, file.warnings);
    if (!job.in_memory()) {
        refuse_loss_in_place(plan.markers, plan.save_markers, file.warnings);
    }
    return file;
}

void rig_step(Job& job, const Plan& plan, const RigOptions& edits, Assembly& assembly) {
    const Task task = job.recipe.task;
    const bool fits = task == Task::rig || (task == Task::animate && is_bare(assembly.scene));
    assembly.edits = fits ? edits : (task == Task::animate ? RigOptions() : job.recipe.edits.value_or(RigOptions()));
    if (task == Task::bind) {
        bind_skin(job, plan, assembly.edits.markers, assembly.scene);
    } else if (fits) {
        fit_skeleton(job, plan, edits, assembly);
        if (plan.method) {
            bind_skin(job, plan, {}, assembly.scene);
        }
    } else {
        Job::naming(job.recipe.input, [&] { move_joints(assembly.scene, assembly.edits.markers); });
        if (job.recipe.edits && task == Task::animate) {
            job.warn({WarningKind::unused, "it keeps its own rig, so the recipe's markers are not used"});
        }
        for (const Option& option : all_options()) {
            if (option.section == "Rigging" && job.recipe.options.contains(option.name)) {
                job.warn({WarningKind::unused, fmt::format("it keeps its own rig, so --{} is not used", option.name)});
            }
        }
    }
    if (const std::vector<WeightCorrection>& strokes = assembly.edits.corrections.weights; !strokes.empty()) {
        Job::naming(job.recipe.input, [&] {
            job.warn(correct_weights(assembly.scene, strokes, assembly.fit ? assembly.fit->placement : Transform()));
        });
    }
}

} // namespace sinew::recipe
