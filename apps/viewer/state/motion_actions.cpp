#include "motion_actions.h"

#include "edit_job.h"
#include "file_actions.h"

#include <sinew/files.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

std::string unused_clip_name(const Scene& scene, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; std::ranges::count(scene.clips, name, &Clip::name) > 0; ++number) {
        name = wanted + " " + std::to_string(number);
    }
    return name;
}

void start_adding(Session& session, std::vector<Take> takes, std::function<void()> then, bool trial) {
    const std::size_t count = takes.size();
    const std::string label = "Add " + (count == 1 ? takes[0].name : std::to_string(count) + " clips");
    const auto change = [takes = std::move(takes)](PendingEdit& draft, const Progress& progress) {
        if (is_bare(draft.scene)) {
            refit(draft, progress);
        }
        for (Take take : takes) {
            take.name = unused_clip_name(draft.scene, take.name);
            draft.scene.clips.push_back(perform(take, draft, progress));
            take.length = take.motion ? take.length : duration(draft.scene.clips.back());
            draft.revision.takes.push_back(std::move(take));
        }
    };
    const auto play = [&session, count, trial, then = std::move(then)] {
        if (trial && session.step != Step::motions) { // The user has gone on.
            end_trial(session);
            return;
        }
        session.stage.play(static_cast<Index>(session.stage.scene()->clips.size() - count));
        if (then) {
            then();
        }
    };
    start_edit(session, label, change, play, trial);
}

/// The clip is known by its name, since an edit may come between.
void start_clip_edit(Session& session, const std::string& verb, Index clip,
                     std::function<void(PendingEdit&, Index, const Progress&)> change,
                     std::function<void()> then = {}) {
    const std::string name = session.document.scene().clips.at(clip).name;
    const auto job = [name, clip, change = std::move(change)](PendingEdit& draft, const Progress& progress) {
        const std::vector<Clip>& clips = draft.scene.clips;
        change(draft, clip < std::ssize(clips) && clips[clip].name == name ? clip : find_clip(draft.scene, name),
               progress);
    };
    start_edit(session, verb + " " + name_or(name, "Clip", clip), job, std::move(then));
}

} // namespace

Take named_take(const std::string& name) {
    return {.name = name, .word = name};
}

std::vector<Take> takes_of(const std::filesystem::path& file, const std::shared_ptr<const Scene>& motion) {
    std::vector<Take> takes = own_takes(motion);
    if (takes.empty()) {
        throw Error(ErrorKind::bad_argument, file_name(file) + " has no clip to play");
    }
    for (Take& take : takes) {
        take.word = to_utf8(file);
        take.name = take.name.empty() ? to_utf8(file.stem()) : take.name;
    }
    return takes;
}

void add_takes(Session& session, std::vector<Take> takes, std::function<void()> then) {
    start_adding(session, std::move(takes), std::move(then), false);
}

void try_take(Session& session, Take take) {
    go_to(session, Step::motions);
    start_adding(session, {std::move(take)}, {}, true);
}

void keep_trial(Session& session) {
    if (session.trial) {
        commit(session, *session.trial);
    }
}

void offer_motion(Session& session, const std::filesystem::path& file, const std::shared_ptr<const Scene>& motion,
                  std::function<void()> then) {
    std::vector<Take> takes = takes_of(file, motion);
    if (takes.size() == 1) {
        add_takes(session, std::move(takes), std::move(then));
        return;
    }
    session.shelf = std::move(takes);
    go_to(session, Step::motions);
    session.notices.post(LogLevel::info, "Choose among the clips of " + file_name(file));
    if (then) {
        then();
    }
}

Take take_of(const Session& session, Index clip) {
    const Revision& current = session.document.current();
    return current.source ? current.takes.at(clip) : own_takes(current.scene).at(clip);
}

void adjust_clip(Session& session, Index clip, const RetargetOptions& options) {
    start_clip_edit(session, "Adjust", clip, [options](PendingEdit& draft, Index index, const Progress& progress) {
        Take& take = draft.revision.takes[index];
        take.options = options;
        draft.scene.clips[index] = perform(take, draft, progress);
    });
}

void name_clip(Session& session, Index clip, const std::string& name) {
    const auto change = [name](PendingEdit& draft, Index index, const Progress&) {
        if (name.empty() || std::ranges::count(draft.scene.clips, name, &Clip::name) > 0) {
            throw Error(ErrorKind::bad_argument, "a clip needs a name that no other has");
        }
        draft.scene.clips[index].name = draft.revision.takes[index].name = name;
    };
    start_clip_edit(session, "Rename", clip, change,
                    [&session, name] { session.stage.play(find_clip(session.document.scene(), name)); });
}

void delete_clip(Session& session, Index clip) {
    start_clip_edit(session, "Delete", clip, [](PendingEdit& draft, Index index, const Progress&) {
        draft.scene.clips.erase(draft.scene.clips.begin() + index);
        draft.revision.takes.erase(draft.revision.takes.begin() + index);
    });
}

} // namespace sinew::viewer
