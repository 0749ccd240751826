#include "platform/fail.h"
#include "recipe/step_cache.h"
#include "recipe/steps.h"

#include <sinew/animation.h>
#include <sinew/files.h>

#include <algorithm>

namespace sinew::recipe {
namespace {

std::string worn_line(const Garment& garment, const GarmentReport& report) {
    std::string line = "wears " + to_utf8(to_path(garment.name).filename());
    if (report.spring_chains > 0) {
        line += fmt::format(", with {} chains that swing", report.spring_chains);
    }
    if (report.shapes > 0) {
        line += fmt::format(", with {} of the body's morph targets", report.shapes);
    }
    if (garment.hide_skin) {
        line += fmt::format(", and hides {} triangles", report.hidden_triangles);
    }
    return line;
}

} // namespace

Wardrobe load_wardrobe(Job& job, const Plan& plan) {
    const auto require_mesh = [](Scene scene, const RecipeItem& item, std::string_view use) {
        if (std::ranges::count(scene.nodes, none, &Node::mesh) == std::ssize(scene.nodes)) {
            fail(ErrorKind::bad_input, "{}: has no mesh to {}, only {} nodes and {} clips", item.source, use,
                 scene.nodes.size(), scene.clips.size());
        }
        return scene;
    };
    Wardrobe wardrobe;
    for (const RecipeItem& item : job.recipe.props) {
        wardrobe.props.push_back(require_mesh(job.load(to_path(item.source)), item, "hold"));
    }
    for (const RecipeItem& item : job.recipe.garments) {
        const Plan own = read_plan(item.options, plan);
        wardrobe.garments.push_back({.scene = require_mesh(job.load_like_input(to_path(item.source)), item, "wear"),
                                     .name = item.source,
                                     .springs = own.motion.springs,
                                     .hide_skin = own.hide_skin});
    }
    return wardrobe;
}

bool is_dressed(const Recipe& recipe) {
    return !recipe.props.empty() || !recipe.garments.empty();
}

float size_bare_body(Job& job, const Plan& plan, Scene& scene) {
    float factor = 1;
    Job::naming(job.recipe.input, [&] {
        const std::optional<Engine> engine = extension_of(job.recipe.output) == ".vrm" ? Engine::vrm : plan.engine;
        const FinishOptions wanted = finish_options(engine, job.recipe.options, scene);
        Scene standing = scene;
        finish(standing, {.face_front = wanted.face_front, .rest = wanted.rest, .humanoid = wanted.humanoid});
        const auto size = [&standing] { return glm::length(bounds(standing, default_pose(standing)).size()); };
        const float before = size();
        finish(standing, {.height = plan.finish.height});
        factor = size() / before;
        rescale(scene, factor);
    });
    return factor;
}

void put_on_garments(Job& job, std::vector<Garment> garments, float factor, Assembly& assembly) {
    const Transform fitted = assembly.fit ? assembly.fit->placement : Transform();
    for (Garment& garment : garments) {
        garment.placement = {factor * fitted.translation, fitted.rotation, factor * fitted.scale};
    }
    if (garments.empty()) {
        return;
    }
    Job::naming(job.recipe.input, [&] {
        assembly.garments = cached_change(
            job, "wear", [&] { return garments_key(job.recipe); }, assembly.scene,
            [&] { return wear(assembly.scene, garments); });
    });
    for (std::size_t i = 0; i < garments.size(); ++i) {
        job.warn_of_others(assembly.garments[i].warnings);
        job.print(worn_line(garments[i], assembly.garments[i]));
    }
}

void hand_out_props(Job& job, const Plan& plan, std::span<const Scene> props, Assembly& assembly) {
    if (plan.sockets) {
        Job::naming(job.recipe.input, [&] { add_sockets(assembly.scene); });
    }
    for (std::size_t i = 0; i < props.size(); ++i) {
        const RecipeItem& item = job.recipe.props[i];
        const PropOptions options = read_plan(item.options).prop;
        Job::naming(to_path(item.source + " on " + to_utf8(job.recipe.input)),
                    [&] { assembly.props.push_back(hold(assembly.scene, props[i], options)); });
        Warnings named;
        append(named, assembly.props.back().warnings, item.source);
        job.warn_of_others(named);
        job.print(fmt::format("holds {} in the socket {}", to_utf8(to_path(item.source).filename()),
                              assembly.props.back().socket));
    }
}

std::vector<GarmentFile> garment_files(Job& job, const Plan& plan, const Assembly& assembly) {
    if (plan.split_garments && assembly.garments.empty()) {
        job.warn({WarningKind::unused, "it wears nothing, so --split-garments writes no more files"});
    }
    std::vector<GarmentFile> files;
    for (std::size_t i = 0; plan.split_garments && i < assembly.garments.size(); ++i) {
        const std::string stem = to_utf8(to_path(job.recipe.garments[i].source).stem());
        GarmentFile file{stem};
        for (int number = 2; std::ranges::count(files, file.name, &GarmentFile::name) > 0; ++number) {
            file.name = fmt::format("{}_{}", stem, number);
        }
        for (const Index node : assembly.garments[i].nodes) {
            file.nodes.push_back(assembly.scene.nodes[node].name);
        }
        files.push_back(std::move(file));
    }
    return files;
}

} // namespace sinew::recipe
