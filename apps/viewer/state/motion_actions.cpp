#include "motion_actions.h"

#include "edit_job.h"
#include "file_actions.h"

#include <sinew/files.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

/// The clip's name where that tells it from the others, and otherwise its number in its file.
std::string clip_word(const Scene& scene, std::size_t clip, std::size_t number) {
    const std::string& name = scene.clips[clip].name;
    return !name.empty() && std::ranges::count(scene.clips, name, &Clip::name) == 1 ? name : std::to_string(number);
}

void start_adding(Session& session, std::vector<RecipeItem> motions, std::function<void()> then, bool trial) {
    const auto count = static_cast<Index>(motions.size());
    const std::string label = "Add " + (count == 1 ? file_name(to_path(motions[0].source)) : "the clips");
    const auto change = [motions = std::move(motions)](Revision& revision) {
        need_skeleton(revision);
        revision.recipe.motions.insert(revision.recipe.motions.end(), motions.begin(), motions.end());
    };
    const auto play = [&session, count, trial, then = std::move(then)] {
        if (trial && session.step != Step::motions) { // The user has gone on.
            end_trial(session);
            return;
        }
        const Revision& shown = session.trial ? *session.trial : session.document.current();
        const auto first =
            std::ranges::find(shown.clips, std::ssize(shown.recipe.motions) - count, &ClipSource::motion);
        session.stage.play(first == shown.clips.end() ? none : static_cast<Index>(first - shown.clips.begin()));
        if (then) {
            then();
        }
    };
    start_edit(session, {.label = label, .change = change, .then = play, .trial = trial});
}

/// The motion that makes this clip and no other. One that made several is split, and the model's own clip gets one.
std::vector<RecipeItem>::iterator motion_of(Revision& revision, Index clip) {
    std::vector<RecipeItem>& motions = revision.recipe.motions;
    const ClipSource source = revision.clips.at(clip);
    if (source.motion == none) {
        return motions.insert(motions.end(),
                              {std::string(own_clips), {{"clip", clip_word(*revision.scene, clip, source.clip)}}});
    }
    std::vector<RecipeItem> parts;
    Index wanted = 0;
    for (Index other = 0; other < std::ssize(revision.clips); ++other) {
        if (revision.clips[other].motion == source.motion) {
            wanted += other < clip ? 1 : 0;
            OptionValues& options = parts.emplace_back(motions[source.motion]).options;
            options.erase("clip");
            options.emplace("clip", std::to_string(revision.clips[other].clip));
        }
    }
    if (parts.size() > 1) {
        motions.insert(motions.erase(motions.begin() + source.motion), parts.begin(), parts.end());
    }
    return motions.begin() + source.motion + wanted;
}

/// The clip is known by its name, since an edit may come between.
void start_clip_edit(Session& session, const std::string& verb, Index clip,
                     std::function<void(Revision&, std::vector<RecipeItem>::iterator)> change,
                     std::function<void()> then = {}) {
    const std::string name = session.document.scene().clips.at(clip).name;
    const auto job = [name, clip, change = std::move(change)](Revision& revision) {
        const std::vector<Clip>& clips = revision.scene->clips;
        const bool same = clip < std::ssize(clips) && clips[clip].name == name;
        change(revision, motion_of(revision, same ? clip : find_clip(*revision.scene, name)));
    };
    start_edit(session, {verb + " " + name_or(name, "Clip", clip), job, std::move(then)});
}

} // namespace

Shelf shelf_of(const std::filesystem::path& file, std::shared_ptr<const Scene> motion) {
    Shelf shelf{std::move(motion)};
    const std::vector<Clip>& clips = shelf.scene->clips;
    if (clips.empty()) {
        throw Error(ErrorKind::bad_argument, file_name(file) + " has no clip to play");
    }
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        RecipeItem item{to_utf8(file)};
        if (clips.size() > 1) {
            item.options.emplace("clip", clip_word(*shelf.scene, clip, clip));
        }
        shelf.motions.push_back(std::move(item));
    }
    return shelf;
}

void add_motions(Session& session, std::vector<RecipeItem> motions, std::function<void()> then) {
    start_adding(session, std::move(motions), std::move(then), false);
}

void try_motion(Session& session, RecipeItem motion) {
    go_to(session, Step::motions);
    start_adding(session, {std::move(motion)}, {}, true);
}

void keep_trial(Session& session) {
    if (session.trial) {
        commit(session, *session.trial);
    }
}

void offer_motion(Session& session, const std::filesystem::path& file, const std::shared_ptr<const Scene>& motion,
                  std::function<void()> then) {
    Shelf shelf = shelf_of(file, motion);
    if (shelf.motions.size() == 1) {
        add_motions(session, shelf.motions, std::move(then));
        return;
    }
    session.shelf = std::move(shelf);
    go_to(session, Step::motions);
    session.notices.post(LogLevel::info, "Choose among the clips of " + file_name(file));
    if (then) {
        then();
    }
}

OptionValues clip_options(const Revision& revision, Index clip) {
    const Index motion = revision.clips.at(clip).motion;
    OptionValues values = motion == none ? OptionValues() : revision.recipe.motions[motion].options;
    const bool inherits = motion != none && revision.recipe.motions[motion].source != own_clips;
    for (const auto& [name, value] : revision.recipe.options) {
        if (inherits && !values.contains(name)) {
            values.emplace(name, value);
        }
    }
    return values;
}

void adjust_clip(Session& session, Index clip, std::string_view option, std::vector<std::string> values) {
    start_clip_edit(session, "Adjust", clip,
                    [&row = find_option(option, on_motion), values = std::move(values)](Revision&, auto motion) {
                        set_values(motion->options, row, values);
                    });
}

void name_clip(Session& session, Index clip, const std::string& name) {
    const auto change = [name](Revision& revision, auto motion) {
        if (name.empty() || std::ranges::count(revision.scene->clips, name, &Clip::name) > 0) {
            throw Error(ErrorKind::bad_argument, "a clip needs a name that no other has");
        }
        set_option(motion->options, find_option("name", on_motion), name);
    };
    start_clip_edit(session, "Rename", clip, change,
                    [&session, name] { session.stage.play(find_clip(session.document.scene(), name)); });
}

void delete_clip(Session& session, Index clip) {
    start_clip_edit(session, "Delete", clip, [](Revision& revision, auto motion) {
        if (motion->source == own_clips) {
            motion->options = {{"clip", value_of(motion->options, "clip")}, {"drop", "true"}};
        } else {
            revision.recipe.motions.erase(motion);
        }
    });
}

} // namespace sinew::viewer
