#include "edit_actions.h"

#include "edit_job.h"

#include <sinew/files.h>

namespace sinew::viewer {
namespace {

/// The weights that are shown change at once. The clips, which heed them a little, follow with the next build.
void start_correcting(Session& session, const std::string& label, std::vector<WeightCorrection> corrections) {
    const auto change = [corrections = std::move(corrections)](Revision& revision) {
        std::vector<WeightCorrection>& kept = own_edits(revision).corrections.weights;
        const std::size_t before = kept.size();
        Scene scene = *revision.scene;
        Warnings faults;
        for (const WeightCorrection& correction : corrections) {
            faults = correct_weights(scene, {&correction, 1}, revision.placement);
            if (faults.empty()) {
                kept.push_back(correction);
            }
        }
        if (kept.size() == before) {
            throw Error(ErrorKind::failed, faults.at(0).text);
        }
        const Recipe& recipe = revision.recipe;
        if (recipe.garments.empty() && recipe.props.empty() && !recipe.options.contains("run-last")) {
            revision.scene = std::make_shared<const Scene>(std::move(scene));
            revision.edits = own_edits(revision);
        }
    };
    start_edit(session, {label, change});
}

} // namespace

void bind_model(Session& session, const std::filesystem::path& skeleton) {
    const auto change = [skeleton, chosen = session.bind_options](Revision& revision) {
        OptionValues& options = revision.recipe.options;
        if (!skeleton.empty() || !revision.fitting) {
            set_task(revision.recipe, Task::bind);
        }
        if (!skeleton.empty()) {
            own_edits(revision) = {};
            options.erase("from");
            set_option(options, find_option("skeleton", in_bind), to_utf8(skeleton));
        }
        options.erase("method");
        const std::string influences = std::to_string(chosen.influences);
        if (std::min(value_of(options, "influences", "4"), std::string("4")) != influences) {
            set_option(options, find_option("influences", in_bind), influences);
        }
        if (chosen.method != BindOptions().method || chosen.influences != BindOptions().influences) {
            options.emplace("method", chosen.method == BindMethod::heat ? "heat" : "distance");
        }
    };
    const auto tell = [&session] {
        session.notices.post(LogLevel::info,
                             "Bound to " + std::to_string(session.stage.tree().joints.size()) + " joints");
    };
    start_edit(session, {.label = "Bind", .change = change, .then = tell, .refits = true});
}

void change_pieces(Session& session, WeightChange change, const std::string& joint) {
    start_correcting(session, change == WeightChange::fix ? "Fix to " + joint : "Keep " + joint + " off",
                     {{change, joint, picked_places(session)}});
}

void paint(Session& session, std::span<const glm::vec3> places) {
    const Revision& current = session.document.current();
    const Tools& tools = session.tools;
    const Index node = session.stage.look.overlays.joint;
    if (node == none && tools.brush != WeightChange::smooth) {
        throw Error(ErrorKind::bad_argument, "pick the joint to paint first: in the list, or with Ctrl and a click");
    }
    WeightCorrection stroke{.change = tools.brush,
                            .joint = node == none ? "" : current.scene->nodes[node].name,
                            .radius = brush_radius(session) / current.placement.scale.x,
                            .strength = tools.strength};
    WeightCorrection image = stroke;
    const Index handle = session.joints.find(stroke.joint);
    if (const Index twin = handle == none ? none : session.joints.handles()[handle].twin; twin != none) {
        image.joint = session.joints.handles()[twin].name;
    }
    for (const glm::vec3& place : places) {
        stroke.places.push_back(to_marker_space(current, place));
        // One stroke for one joint, or it would count twice on the midline.
        (image.joint == stroke.joint && tools.mirrored ? stroke : image)
            .places.push_back(to_marker_space(current, session.joints.image_of(place)));
    }
    const bool twice = tools.mirrored && !image.places.empty();
    start_correcting(session, "Brush", twice ? std::vector{stroke, image} : std::vector{stroke});
}

void run_plugin_action(Session& session, const PluginAction& action) {
    const auto change = [words = action_words(*session.plugins, action.name)](Revision& revision) {
        Recipe& recipe = revision.recipe;
        const bool untouched = recipe.task == Task::convert && recipe.motions.empty() && recipe.props.empty() &&
                               recipe.garments.empty() && !recipe.edits && !recipe.options.contains("run-last");
        recipe.options.emplace(untouched ? "run-first" : "run-last", words);
    };
    start_edit(session, {action.label, change});
}

bool is_remembered(const Option& option) {
    constexpr unsigned everywhere = in_convert | in_rig | in_animate;
    return (option.uses & everywhere) == everywhere && option.section != "Reading" && option.section != "Checking" &&
           option.type <= OptionType::choice && !option.repeats && option.name != "height";
}

void set_job_option(Session& session, const Option& option, std::vector<std::string> values) {
    const auto remember = [&session, &option, values] {
        if (is_remembered(option)) {
            session.settings.finishing.erase(option.name);
            for (const std::string& value : values) {
                session.settings.finishing[option.name] = value;
            }
        }
    };
    const auto change = [&option, values = std::move(values)](Revision& revision) {
        set_values(revision.recipe.options, option, values);
    };
    start_edit(session, {"Set " + option.name, change, remember});
}

} // namespace sinew::viewer
