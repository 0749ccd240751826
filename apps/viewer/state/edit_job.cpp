#include "edit_job.h"

#include <sinew/clips.h>
#include <sinew/motions.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

RigReport rig_or_guess(PendingEdit& draft, const Progress& progress) {
    RigOptions options = draft.revision.recipe;
    options.template_skeleton = draft.revision.skeleton.get();
    options.upright = draft.upright;
    options.progress = progress;
    try {
        return rig(draft.scene, options);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::failed || options.corrections.accept) {
            throw;
        }
    }
    options.corrections.accept = draft.revision.recipe.corrections.accept = true;
    RigReport report = rig(draft.scene, options);
    draft.warnings.push_back(
        {WarningKind::unsure, "unsure that the mesh is one creature; this is the best guess, to correct under Fit"});
    return report;
}

void make_takes_again(PendingEdit& draft, const Progress& progress) {
    for (Take& take : std::exchange(draft.revision.takes, {})) {
        Clip clip{.name = take.name};
        try {
            clip = perform(take, draft, progress);
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::cancelled) {
                throw;
            }
            draft.warnings.push_back(
                {WarningKind::left_out, "clip \"" + take.name + "\" does not fit the new skeleton: " + error.what()});
        }
        if (!clip.tracks.empty()) {
            draft.scene.clips.push_back(std::move(clip));
            draft.revision.takes.push_back(std::move(take));
        }
    }
}

} // namespace

void start_edit(Session& session, const std::string& label, Change change, std::function<void()> then, bool trial) {
    if (session.worker.busy()) {
        session.waiting.emplace_back([=, &session] { start_edit(session, label, change, then, trial); });
        return;
    }
    PendingEdit begun{.revision = session.document.current(), .upright = session.load_options.up.has_value()};
    session.worker.start(
        label, [=, &session, change = std::move(change), then = std::move(then)](const Progress& progress) {
            PendingEdit draft = begun;
            Revision& revision = draft.revision;
            draft.scene = *revision.scene;
            if (!revision.source) {
                revision.source = revision.scene;
                revision.takes = own_takes(revision.scene);
            }
            change(draft, progress);
            revision.label = label;
            revision.scene = std::make_shared<const Scene>(std::move(draft.scene));
            revision.measures = measure(*revision.scene);
            return [&session, then, trial, made = std::move(revision), warnings = std::move(draft.warnings)] {
                trial ? show_trial(session, made) : commit(session, made);
                if (then) {
                    then();
                }
                for (const Warning& line : warnings) { // Orient and Fit show the notes themselves.
                    if (!session.stage.bound || std::ranges::count(made.notes, line) == 0) {
                        session.notices.post(LogLevel::warning, line.text);
                    }
                }
            };
        });
}

void refit(PendingEdit& draft, const Progress& progress) {
    Revision& revision = draft.revision;
    draft.scene = *revision.source;
    draft.scene.clips.clear();
    RigReport report = rig_or_guess(draft, progress);
    if (!revision.source->skins.empty()) { // What is left out is the old skeleton, as was asked.
        std::erase_if(report.warnings, [](const Warning& line) { return line.kind == WarningKind::left_out; });
    }
    for (const Warning& line : report.warnings) {
        draft.warnings.insert(draft.warnings.end(), std::ranges::count(revision.notes, line) == 0 ? 1 : 0, line);
    }
    revision.notes = report.warnings;
    revision.fitting = std::make_shared<const RigReport>(std::move(report));
    revision.changed_rig.clear();
    revision.stale_weights = false;
    make_takes_again(draft, progress);
}

Clip perform(const Take& take, PendingEdit& draft, const Progress& progress) {
    RetargetOptions options = take.options;
    options.clip = take.clip;
    options.progress = progress;
    Retargeted clip;
    if (take.motion && take.motion == draft.revision.source) {
        RetargetedClips moved = move_clips(*take.motion, {&take.clip, 1}, draft.scene, options);
        clip = {std::move(moved.clips.front()), std::move(moved.warnings)};
    } else {
        clip =
            take.motion ? retarget(*take.motion, draft.scene, options) : make_motion(take.word, draft.scene, options);
    }
    append(draft.warnings, clip.warnings);
    clip.name = take.name;
    return clip;
}

void start_afresh(PendingEdit& draft, const std::string& change) {
    draft.revision = {.changed_source = change};
}

std::vector<Take> own_takes(const std::shared_ptr<const Scene>& scene) {
    std::vector<Take> takes;
    for (const Clip& clip : scene->clips) {
        takes.push_back({.name = clip.name,
                         .motion = scene,
                         .clip = static_cast<Index>(takes.size()),
                         .length = duration(clip) - start_time(clip)});
    }
    return takes;
}

glm::vec3 to_marker_space(const Revision& revision, const glm::vec3& place) {
    const Transform placement = revision.fitting ? revision.fitting->placement : Transform();
    return glm::conjugate(placement.rotation) * ((place - placement.translation) / placement.scale);
}

} // namespace sinew::viewer
