#include "edit_actions.h"

#include <sinew/motions.h>
#include <sinew/retarget.h>
#include <sinew/warnings.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

constexpr const char* moving_joints = "Move joints";

/// What a job is making.
struct Draft {
    Scene scene;
    Revision revision; ///< Starts as the current one, whose scene it keeps until the end.
    Warnings warnings{};
};

using Change = std::function<void(Draft&, const Progress&)>;

void start_edit(Session& session, const std::string& label, Change change, std::function<void()> then = {}) {
    if (session.joint_editor && session.joint_editor->changed() && label != moving_joints) {
        session.notices.post(LogLevel::warning, "Bind again to the joints that you dragged, or discard them, first");
        return;
    }
    session.worker.start(label, [&session, label, change = std::move(change), then = std::move(then),
                                 current = session.document.current()](const Progress& progress) {
        Draft draft{*current.scene, current};
        change(draft, progress);
        draft.revision.label = label;
        draft.revision.scene = std::make_shared<const Scene>(std::move(draft.scene));
        return [&session, then, revision = std::move(draft.revision), warnings = std::move(draft.warnings)] {
            commit(session, revision);
            session.notices.warn(warnings);
            if (then) {
                then();
            }
        };
    });
}

void note_joints(Draft& draft, const std::string& heading, const std::vector<Index>& joints) {
    std::string names;
    for (const Index joint : joints) {
        names += (names.empty() ? "" : ", ") + name_or(draft.scene.nodes[joint].name, "Joint", joint);
    }
    if (!names.empty()) {
        draft.revision.notes.push_back(heading + ": " + names);
    }
}

void fit_skeleton(Draft& draft, const RigOptions& options) {
    RigReport report = rig(draft.scene, options);
    if (!options.markers.empty()) { // Replacing the skeleton is the very purpose of moving its joints.
        std::erase_if(report.warnings,
                      [](const std::string& line) { return line.find("skeleton already") != std::string::npos; });
    }
    draft.revision.notes = report.warnings;
    draft.warnings.insert(draft.warnings.end(), report.warnings.begin(), report.warnings.end());
    draft.revision.fitting = std::make_shared<const RigReport>(std::move(report));
}

/// Rigging removes the old skeleton's tracks, so its clips are played on the new one.
void carry_clips_over(Draft& draft, const Progress& progress) {
    const Scene& before = *draft.revision.scene;
    for (std::size_t i = 0; !before.skins.empty() && i < before.clips.size(); ++i) {
        const std::string& name = before.clips[i].name;
        try {
            Clip clip = retarget(before, draft.scene, {.clip = static_cast<Index>(i), .progress = progress});
            std::erase_if(draft.scene.clips, [&](const Clip& remnant) { return remnant.name == name; });
            draft.scene.clips.push_back(std::move(clip));
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::cancelled) {
                throw;
            }
            draft.warnings.push_back(
                warning(WarningKind::left_out, "clip \"" + name + "\" does not fit the new skeleton: " + error.what()));
        }
    }
}

std::string unused_clip_name(const Scene& scene, const std::string& wanted) {
    std::string name = wanted;
    const auto taken = [&](const Clip& clip) { return clip.name == name; };
    for (int number = 2; std::any_of(scene.clips.begin(), scene.clips.end(), taken); ++number) {
        name = wanted + " " + std::to_string(number);
    }
    return name;
}

/// `motion_of` is given the rigged model, and returns a motion with `count` clips.
void start_adding(Session& session, std::function<std::shared_ptr<const Scene>(const Scene&)> motion_of,
                  std::size_t count, const std::string& name, std::function<void()> then) {
    const auto change = [motion_of = std::move(motion_of), name, rig_template = session.rig_template,
                         in_place = session.in_place](Draft& draft, const Progress& progress) {
        if (draft.scene.skins.empty()) {
            fit_skeleton(draft, {.template_name = rig_template, .progress = progress});
        }
        const std::shared_ptr<const Scene> motion = motion_of(draft.scene);
        for (std::size_t i = 0; i < motion->clips.size(); ++i) {
            Clip clip = retarget(*motion, draft.scene,
                                 {.clip = static_cast<Index>(i),
                                  .in_place = in_place,
                                  .progress = progress,
                                  .warnings = &draft.warnings});
            clip.name = unused_clip_name(draft.scene, clip.name.empty() ? name : clip.name);
            draft.scene.clips.push_back(std::move(clip));
        }
    };
    start_edit(session, "Add " + name, change, [&session, count, then = std::move(then)] {
        session.stage.play(static_cast<Index>(session.document.scene().clips.size() - count));
        if (then) {
            then();
        }
    });
}

} // namespace

void bind_model(Session& session, std::shared_ptr<const Scene> skeleton) {
    const auto change = [skeleton = std::move(skeleton), chosen = session.bind_options](Draft& draft,
                                                                                        const Progress& progress) {
        BindOptions options = chosen;
        options.progress = progress;
        const BindReport report =
            skeleton ? sinew::bind(draft.scene, *skeleton, options) : sinew::bind(draft.scene, options);
        if (skeleton) {
            draft.revision.fitting = nullptr;
        }
        draft.warnings = report.warnings;
        draft.revision.notes = report.warnings;
        note_joints(draft, "Joints that move nothing", report.idle_joints);
        note_joints(draft, "Joints outside the mesh", report.outside_joints);
        if (!report.rigid_pieces.empty()) {
            draft.revision.notes.push_back("Pieces bound rigidly: " + std::to_string(report.rigid_pieces.size()));
        }
    };
    start_edit(session, "Bind", change, [&session] {
        session.notices.post(LogLevel::info,
                             "Bound to " + std::to_string(session.stage.tree().joints.size()) + " joints");
    });
}

void rig_model(Session& session) {
    RigOptions chosen{.template_name = session.rig_template};
    if (session.joint_editor) {
        chosen.template_name = session.document.current().fitting->template_name;
        chosen.markers = session.joint_editor->markers();
    }
    const auto change = [chosen](Draft& draft, const Progress& progress) {
        RigOptions options = chosen;
        options.progress = progress;
        fit_skeleton(draft, options);
        carry_clips_over(draft, progress);
    };
    start_edit(session, session.joint_editor ? moving_joints : "Rig", change, [&session] { adjust_joints(session); });
}

void bind_again(Session& session) {
    if (session.joint_editor && session.joint_editor->changed()) {
        rig_model(session);
    } else {
        bind_model(session);
    }
}

void adjust_joints(Session& session) {
    session.stage.posing = {};
    session.stage.look.overlays.joint = none;
    session.stage.look.overlays.skeleton = false;
    session.stage.play(none);
    session.joint_editor.emplace(session.document.scene(), *session.document.current().fitting);
}

void add_motion(Session& session, std::shared_ptr<const Scene> motion, const std::string& name,
                std::function<void()> then) {
    const std::size_t count = motion->clips.size();
    if (count == 0) {
        throw Error(ErrorKind::bad_argument, name + " has no clip to play");
    }
    start_adding(
        session, [motion = std::move(motion)](const Scene&) { return motion; }, count, name, std::move(then));
}

void add_named_motion(Session& session, const std::string& name) {
    const auto made = [name](const Scene& model) { return std::make_shared<const Scene>(motion_for(name, model)); };
    start_adding(session, made, 1, name, {});
}

void run_plugin_action(Session& session, const PluginAction& action) {
    start_edit(session, action.label,
               [&plugins = *session.plugins, name = action.name](Draft& draft, const Progress& progress) {
                   draft.warnings = plugins.run(name, draft.scene, progress);
               });
}

} // namespace sinew::viewer
