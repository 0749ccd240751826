#include "edit_actions.h"

#include "edit_job.h"

#include <algorithm>

namespace sinew::viewer {
namespace {

void note_joints(PendingEdit& draft, const std::string& heading, const std::vector<Index>& joints) {
    std::string names;
    for (const Index joint : joints) {
        names += (names.empty() ? "" : ", ") + name_or(draft.scene.nodes[joint].name, "Joint", joint);
    }
    if (!names.empty()) {
        draft.revision.notes.push_back({.text = heading + ": " + names});
    }
}

Warnings correct(PendingEdit& draft, std::span<const WeightCorrection> corrections) {
    const std::shared_ptr<const RigReport>& fitting = draft.revision.fitting;
    return correct_weights(draft.scene, corrections, fitting ? fitting->placement : Transform());
}

void start_correcting(Session& session, const std::string& label, std::vector<WeightCorrection> corrections) {
    start_edit(session, label, [corrections = std::move(corrections)](PendingEdit& draft, const Progress&) {
        std::vector<WeightCorrection>& kept = draft.revision.recipe.corrections.weights;
        Warnings faults;
        const std::size_t before = kept.size();
        for (const WeightCorrection& correction : corrections) {
            faults = correct(draft, {&correction, 1});
            kept.insert(kept.end(), faults.empty() ? 1 : 0, correction);
        }
        if (kept.size() == before) {
            throw Error(ErrorKind::failed, faults.at(0).text);
        }
        if (!draft.revision.fitting) {
            draft.revision.changed_rig = "correcting the file's own weights";
        }
    });
}

} // namespace

void bind_model(Session& session, std::shared_ptr<const Scene> skeleton) {
    const auto change = [skeleton = std::move(skeleton), chosen = session.bind_options](PendingEdit& draft,
                                                                                        const Progress& progress) {
        const bool as_rig_does = chosen.method == BindOptions().method && chosen.influences == BindOptions().influences;
        if (!skeleton && draft.revision.fitting && as_rig_does) {
            refit(draft, progress);
            return;
        }
        BindOptions options = chosen;
        options.progress = progress;
        const BindReport report =
            skeleton ? sinew::bind(draft.scene, *skeleton, options) : sinew::bind(draft.scene, options);
        if (skeleton) {
            start_afresh(draft, "binding to another skeleton");
        } else if (draft.scene.clips.size() != draft.revision.takes.size()) { // Some moved only what is now skinned.
            draft.revision.takes = own_takes(std::make_shared<const Scene>(draft.scene));
        }
        draft.warnings = correct(draft, draft.revision.recipe.corrections.weights);
        draft.warnings.insert(draft.warnings.begin(), report.warnings.begin(), report.warnings.end());
        draft.revision.notes = draft.warnings;
        draft.revision.changed_rig = "binding again";
        draft.revision.stale_weights = false;
        note_joints(draft, "Joints that move nothing", report.idle_joints);
        note_joints(draft, "Joints outside the mesh", report.outside_joints);
    };
    start_edit(session, "Bind", change, [&session] {
        session.notices.post(LogLevel::info,
                             "Bound to " + std::to_string(session.stage.tree().joints.size()) + " joints");
    });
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
                            .radius =
                                brush_radius(session) / (current.fitting ? current.fitting->placement.scale.x : 1),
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
    start_edit(session, action.label,
               [&plugins = *session.plugins, action](PendingEdit& draft, const Progress& progress) {
                   draft.warnings = plugins.run(action.name, draft.scene, progress);
                   start_afresh(draft, "the plugin action " + action.label);
               });
}

} // namespace sinew::viewer
