#include "file_actions.h"

#include "edit_actions.h"
#include "edit_job.h"
#include "finishing_choices.h"
#include "fit_actions.h"
#include "letter_case.h"
#include "motion_actions.h"

#include <sinew/files.h>
#include <sinew/output_plan.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

struct Opened {
    std::shared_ptr<const Scene> scene;
    std::shared_ptr<const Measures> measures{}; ///< These two only where it is `to_show`.
    std::shared_ptr<const DecodedImages> images{};
};

using Loaded = std::function<void(const Opened&)>;

void start_loading(Session& session, const std::filesystem::path& path, LoadOptions options, Loaded loaded,
                   bool to_show = false) {
    if (session.worker.busy()) {
        session.notices.post(LogLevel::warning, "Cannot open " + file_name(path) + " until the running job ends");
        return;
    }
    session.worker.start("Opening " + file_name(path),
                         [path, to_show, options = std::move(options), loaded = std::move(loaded),
                          formats = session.plugins->formats()](const Progress& progress) {
                             LoadOptions all = options;
                             all.extra_formats = formats;
                             all.progress = progress;
                             Opened opened{std::make_shared<const Scene>(load(path, all))};
                             if (to_show) {
                                 opened.measures = measure(*opened.scene, true);
                                 opened.images = std::make_shared<const DecodedImages>(*opened.scene);
                             }
                             return [loaded, opened] { loaded(opened); };
                         });
}

/// For a motion or a skeleton, to which the model's --up and --scale do not apply.
LoadOptions companion_options(const Session& session) {
    return {.allow_outside_buffers = session.load_options.allow_outside_buffers};
}

bool is_marker_file(const std::filesystem::path& path) {
    return extension_of(path) == ".json";
}

bool is_motion_for(const Scene& motion, const Scene& character) {
    return motion.meshes.empty() && !motion.clips.empty() && !character.meshes.empty();
}

void remember(Settings& settings, const std::filesystem::path& path) {
    constexpr std::size_t most_recent = 8;
    std::vector<std::string>& recent = settings.recent_files;
    std::erase(recent, to_utf8(path));
    recent.insert(recent.begin(), to_utf8(path));
    recent.resize(std::min(recent.size(), most_recent));
}

void mention_warnings(Session& session, const Scene& scene) {
    if (const std::size_t count = scene.warnings.size(); count > 0) {
        const std::string more = count > 1 ? " (and " + std::to_string(count - 1) + " more, under Model)" : "";
        session.notices.post(LogLevel::warning, scene.warnings.front().text + more);
    }
}

/// Plays the files that come after the open one for as long as they are motions or markers.
void take_following_motions(Session& session) {
    const auto open = std::find(session.files.begin(), session.files.end(), session.document.path());
    if (open == session.files.end() || open + 1 == session.files.end()) {
        return;
    }
    const std::filesystem::path next = open[1];
    if (is_marker_file(next)) {
        std::erase(session.files, next);
        open_markers(session, next);
        session.waiting.emplace_back([&session] { take_following_motions(session); });
        return;
    }
    start_loading(session, next, companion_options(session), [&session, next](const Opened& opened) {
        if (is_motion_for(*opened.scene, session.document.scene())) {
            std::erase(session.files, next);
            offer_motion(session, next, opened.scene, [&session] { take_following_motions(session); });
        }
    });
}

void show_model(Session& session, const std::filesystem::path& path, const Opened& opened) {
    session.waiting.clear();
    session.trial.reset();
    session.markers_file = session.export_file = std::filesystem::path();
    session.saved_recipe = {};
    session.recovery.clear();
    session.remains = session.recovery.remains_of(path);
    go_to(session, Step::inspect);
    session.document.open(path, opened.scene, opened.measures);
    session.stage.open(opened.scene, opened.measures);
    session.images = opened.images;
    session.joints = JointEditor(session.document.current());
    session.notices.dismiss_all();
    mention_warnings(session, *opened.scene);
    remember(session.settings, path);
}

void open_one_of(Session& session, std::vector<std::filesystem::path> files, std::size_t index) {
    const std::filesystem::path path = files[index];
    const FileWatch watch(path); // From before the read, so that a save during it is not missed.
    const auto loaded = [=, &session](const Opened& opened) mutable {
        if (is_motion_for(*opened.scene, session.document.scene())) {
            files.erase(files.begin() + static_cast<std::ptrdiff_t>(index));
            offer_motion(session, path, opened.scene, [&session, files] { open_files(session, files); });
            return;
        }
        unless_unsaved(session, "Open " + file_name(path), [=, &session] {
            session.files = files;
            session.watch = watch;
            show_model(session, path, opened);
            if (index == 0 && !session.remains) {
                take_following_motions(session);
            }
        });
    };
    start_loading(session, path, session.load_options, loaded, true);
}

} // namespace

std::string file_name(const std::filesystem::path& path) {
    return to_utf8(path.filename());
}

void open_files(Session& session, std::vector<std::filesystem::path> files) {
    for (std::filesystem::path& file : files) {
        file = absolute_path(file);
    }
    if (files.size() == 1 && is_marker_file(files[0]) && !session.document.path().empty()) {
        open_markers(session, files[0]);
    } else if (!files.empty()) {
        open_one_of(session, std::move(files), 0);
    }
}

void open_neighbour(Session& session, int step) {
    const std::vector<std::filesystem::path>& files = session.files;
    const auto count = static_cast<std::ptrdiff_t>(files.size());
    const std::ptrdiff_t open = std::find(files.begin(), files.end(), session.document.path()) - files.begin();
    if (count > 1) {
        const auto index = static_cast<std::size_t>((open + count + step) % count);
        const std::filesystem::path path = files[index];
        open_one_of(session, files, index);
        std::erase(session.files, path); // Opening puts it back, so only a file that fails is passed over next time.
    }
}

void reload(Session& session) {
    const std::filesystem::path path = session.document.path();
    const auto loaded = [&session, path](const Opened& opened) {
        unless_unsaved(session, "Reload " + file_name(path) + " from disk", [&session, path, opened] {
            session.waiting.clear();
            session.tools.stop();
            session.tools.pieces.clear();
            session.document.open(path, opened.scene, opened.measures);
            session.images = opened.images;
            show_current_revision(session);
            session.notices.dismiss_all();
            session.notices.post(LogLevel::info, "Reloaded " + file_name(path));
            mention_warnings(session, *opened.scene);
        });
    };
    start_loading(session, path, session.load_options, loaded, true);
}

void add_motion_file(Session& session, const std::filesystem::path& path) {
    start_loading(session, path, companion_options(session),
                  [&session, path](const Opened& motion) { offer_motion(session, path, motion.scene); });
}

void try_motion_file(Session& session, const std::filesystem::path& path) {
    start_loading(session, path, companion_options(session), [&session, path](const Opened& motion) {
        session.shelf = takes_of(path, motion.scene);
        try_take(session, session.shelf[0]);
    });
}

void fit_template_file(Session& session, const std::filesystem::path& path) {
    start_loading(session, path, companion_options(session),
                  [&session, path](const Opened& skeleton) { choose_template(session, path, skeleton.scene); });
}

void open_markers(Session& session, const std::filesystem::path& path) {
    const MarkerFile file = load_marker_file(path);
    session.saved_recipe = file;
    session.markers_file = path;
    session.notices.warn(file.warnings);
    use_recipe(session, session.saved_recipe);
}

void save_markers(Session& session, const std::filesystem::path& path) {
    OutputPlan plan;
    plan.add_input(session.document.path(), session.document.sources());
    plan.add_output(path, "the marker file");
    save_marker_file(session.document.current().recipe, path);
    session.saved_recipe = session.document.current().recipe;
    session.markers_file = path;
    session.notices.post(LogLevel::info, "Saved " + to_utf8(path));
}

std::filesystem::path markers_path(const Session& session) {
    std::filesystem::path beside = session.document.path();
    return session.markers_file.empty() ? beside.replace_extension(".markers.json") : session.markers_file;
}

std::filesystem::path export_path(const Session& session) {
    const std::filesystem::path& model = session.document.path();
    std::filesystem::path beside = model.parent_path() / model.stem();
    return session.export_file.empty() ? beside += (extension_of(model) == ".glb" ? "_out.glb" : ".glb")
                                       : session.export_file;
}

void restore_remains(Session& session) {
    const auto change = [remains = session.remains.value_or(Remains()),
                         formats = session.plugins->formats()](PendingEdit& draft, const Progress& progress) {
        const auto left = std::make_shared<const Scene>(load(remains.scene));
        if (remains.markers.empty()) {
            draft.scene = *left;
            start_afresh(draft, "what was restored");
            return;
        }
        Revision& revision = draft.revision;
        revision.recipe = load_marker_file(remains.markers);
        revision.skeleton_file = remains.skeleton;
        if (!remains.skeleton.empty()) {
            revision.skeleton = std::make_shared<const Scene>(load(remains.skeleton, {.extra_formats = formats}));
        }
        revision.takes = own_takes(left);
        refit(draft, progress);
    };
    session.remains.reset();
    start_edit(session, "Restore", change);
}

void discard_remains(Session& session) {
    session.remains.reset();
    session.recovery.discard(session.document.path());
}

void bind_to_file(Session& session, const std::filesystem::path& path) {
    start_loading(session, path, companion_options(session),
                  [&session](const Opened& skeleton) { bind_model(session, skeleton.scene); });
}

void export_scene(Session& session, const std::filesystem::path& path, std::function<void()> then) {
    const auto finish = [&session, path, then = std::move(then)](const Warnings& warnings) {
        const Scene& scene = session.document.scene();
        const std::string extension = extension_of(path);
        const bool holds_rig =
            extension == ".glb" || extension == ".gltf" || (scene.skins.empty() && scene.clips.empty());
        if (holds_rig) {
            session.document.mark_saved();
        }
        if (path.parent_path() / path.stem() ==
            session.document.path().parent_path() / session.document.path().stem()) {
            session.watch = FileWatch(session.document.path());
        }
        session.export_file = path;
        session.notices.warn(warnings);
        session.notices.post(LogLevel::info, "Exported " + to_utf8(path));
        if (then) {
            holds_rig ? then() : unless_unsaved(session, "Go on", then);
        }
    };
    std::vector<std::string> loops;
    for (const Take& take : session.document.current().takes) {
        loops.insert(loops.end(), take.options.loop ? 1 : 0, take.name);
    }
    const auto write = [path, finish, loops, chosen = session.settings.finishing,
                        scene = session.document.current().scene, opened = session.document.path(),
                        sources = session.document.sources(), formats = session.plugins->formats()](const Progress&) {
        OutputPlan plan;
        plan.add_input(opened, sources);
        plan.add_output(path, "the export", opened);
        return [finish, warnings = save_finished(*scene, chosen, loops, path,
                                                 {.extra_formats = formats, .plan = &plan})] { finish(warnings); };
    };
    session.worker.start("Exporting " + file_name(path), write, false);
}

void save_screenshot(Session& session, const std::filesystem::path& path, const Picture& picture) {
    OutputPlan plan;
    plan.add_input(session.document.path(), session.document.sources());
    plan.add_output(path, "the screenshot");
    write_file(path, encode_png(picture));
    session.notices.post(LogLevel::info, "Saved " + to_utf8(path));
}

std::vector<std::string> extensions(const Session& session, bool for_writing) {
    std::vector<Format> formats = session.plugins->formats();
    formats.insert(formats.begin(), builtin_formats().begin(), builtin_formats().end());
    std::vector<std::string> found;
    for (const Format& format : formats) {
        if (for_writing ? static_cast<bool>(format.write) : static_cast<bool>(format.read)) {
            found.insert(found.end(), format.extensions.begin(), format.extensions.end());
        }
    }
    return found;
}

} // namespace sinew::viewer
