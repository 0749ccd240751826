#include "file_actions.h"

#include "edit_actions.h"
#include "letter_case.h"

#include <sinew/files.h>
#include <sinew/output_plan.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

using Loaded = std::function<void(const std::shared_ptr<const Scene>&)>;

void start_loading(Session& session, const std::filesystem::path& path, LoadOptions options, Loaded loaded) {
    if (session.worker.busy()) {
        session.notices.post(LogLevel::warning, "Cannot open " + file_name(path) + " until the running job ends");
        return;
    }
    session.worker.start("Opening " + file_name(path),
                         [path, options = std::move(options), loaded = std::move(loaded),
                          formats = session.plugins->formats()](const Progress& progress) {
                             LoadOptions all = options;
                             all.extra_formats = formats;
                             all.progress = progress;
                             return [loaded, scene = std::make_shared<const Scene>(load(path, all))] { loaded(scene); };
                         });
}

/// For a motion or a skeleton, to which the model's --up and --scale do not apply.
LoadOptions companion_options(const Session& session) {
    return {.allow_outside_buffers = session.load_options.allow_outside_buffers};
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
        session.notices.post(LogLevel::warning, scene.warnings.front() + more);
    }
}

/// Plays the files that come after the open one for as long as they are motions.
void take_following_motions(Session& session) {
    const auto open = std::find(session.files.begin(), session.files.end(), session.document.path());
    if (open == session.files.end() || open + 1 == session.files.end()) {
        return;
    }
    const std::filesystem::path next = open[1];
    start_loading(session, next, companion_options(session), [&session, next](const auto& scene) {
        if (is_motion_for(*scene, session.document.scene())) {
            std::erase(session.files, next);
            add_motion(session, scene, file_name(next), [&session] { take_following_motions(session); });
        }
    });
}

void show_model(Session& session, const std::filesystem::path& path, const std::shared_ptr<const Scene>& scene) {
    session.joint_editor.reset();
    session.document.open(path, scene);
    session.stage.open(scene);
    session.notices.dismiss_all();
    mention_warnings(session, *scene);
    remember(session.settings, path);
}

void open_one_of(Session& session, std::vector<std::filesystem::path> files, std::size_t index) {
    const std::filesystem::path path = files[index];
    const FileWatch watch(path); // From before the read, so that a save during it is not missed.
    start_loading(session, path, session.load_options, [=, &session](const auto& scene) mutable {
        if (is_motion_for(*scene, session.document.scene())) {
            files.erase(files.begin() + static_cast<std::ptrdiff_t>(index));
            add_motion(session, scene, file_name(path), [&session, files] { open_files(session, files); });
            return;
        }
        unless_unsaved(session, "Open " + file_name(path), [=, &session] {
            session.files = files;
            session.watch = watch;
            show_model(session, path, scene);
            if (index == 0) {
                take_following_motions(session);
            }
        });
    });
}

} // namespace

std::string file_name(const std::filesystem::path& path) {
    return to_utf8(path.filename());
}

void open_files(Session& session, std::vector<std::filesystem::path> files) {
    for (std::filesystem::path& file : files) {
        file = absolute_path(file);
    }
    if (!files.empty()) {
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
    start_loading(session, path, session.load_options, [&session, path](const auto& scene) {
        unless_unsaved(session, "Reload " + file_name(path) + " from disk", [&session, path, scene] {
            session.joint_editor.reset();
            session.document.open(path, scene);
            session.stage.revise(scene);
            session.notices.dismiss_all();
            session.notices.post(LogLevel::info, "Reloaded " + file_name(path));
            mention_warnings(session, *scene);
        });
    });
}

void add_motion_file(Session& session, const std::filesystem::path& path) {
    start_loading(session, path, companion_options(session),
                  [&session, path](const auto& motion) { add_motion(session, motion, file_name(path)); });
}

void bind_to_file(Session& session, const std::filesystem::path& path) {
    start_loading(session, path, companion_options(session),
                  [&session](const auto& skeleton) { bind_model(session, skeleton); });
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
        session.notices.warn(warnings);
        session.notices.post(LogLevel::info, "Exported " + to_utf8(path));
        if (then) {
            holds_rig ? then() : unless_unsaved(session, "Go on", then);
        }
    };
    const auto write = [path, finish, scene = session.document.current().scene, opened = session.document.path(),
                        sources = session.document.sources(), formats = session.plugins->formats()](const Progress&) {
        OutputPlan plan;
        plan.add_input(opened, sources);
        plan.add_output(path, "the export", opened);
        return [finish, warnings = save(*scene, path, {.extra_formats = formats, .plan = &plan})] { finish(warnings); };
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
