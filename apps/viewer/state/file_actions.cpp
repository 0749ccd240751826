#include "file_actions.h"

#include "edit_actions.h"
#include "edit_job.h"
#include "fit_actions.h"
#include "motion_actions.h"

#include <sinew/files.h>
#include <sinew/json.h>
#include <sinew/output_plan.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace sinew::viewer {
namespace {

struct Opened {
    Revision revision;
    std::shared_ptr<StepCache> cache = std::make_shared<StepCache>();
    std::shared_ptr<const DecodedImages> images{}; ///< Only where it is `to_show`.
};

void start_opening(Session& session, const Recipe& recipe, bool to_show, std::function<void(const Opened&)> then) {
    const std::string name = file_name(recipe.input);
    if (session.worker.busy()) {
        session.notices.post(LogLevel::warning, "Cannot open " + name + " until the running job ends");
        return;
    }
    session.worker.start("Opening " + name, [recipe, to_show, then = std::move(then),
                                             options = make_options(session)](const Progress& progress) mutable {
        Opened opened;
        options.progress = progress;
        options.cache = to_show ? opened.cache : nullptr;
        opened.revision = built_revision(recipe, options, to_show);
        opened.images = to_show ? std::make_shared<const DecodedImages>(*opened.revision.scene) : nullptr;
        return [then, opened] { then(opened); };
    });
}

/// For a motion, to which the model's --up and --scale do not apply.
void start_loading(Session& session, const std::filesystem::path& path,
                   const std::function<void(const std::shared_ptr<const Scene>&)>& then) {
    Recipe recipe{.input = path, .options = session.load_options, .task = Task::convert};
    recipe.options.erase("up");
    recipe.options.erase("scale");
    start_opening(session, recipe, false, [then](const Opened& opened) { then(opened.revision.scene); });
}

/// The model as it is, with the choices that were last made under Export.
Recipe recipe_for_model(const Session& session, const std::filesystem::path& path) {
    Recipe recipe{.input = path, .options = session.load_options, .task = Task::convert};
    for (const auto& [name, value] : session.settings.finishing) {
        try {
            if (const Option& option = find_option(name, in_convert); is_remembered(option)) {
                set_option(recipe.options, option, value == "yes" ? "true" : (value == "no" ? "false" : value));
            }
        } catch (const Error&) { // It is a later release's.
        }
    }
    return recipe;
}

/// The document's recipe for that output, less the options that its format has no use for.
Recipe recipe_for_output(const Session& session, const std::filesystem::path& output) {
    Recipe recipe = session.document.current().recipe;
    recipe.output = output;
    const std::string extension = extension_of(output);
    if ((extension != ".glb" && extension != ".gltf") || value_of(recipe.options, "for") == "godot") {
        recipe.options.erase("compress");
    }
    if (extension != ".vrm") {
        recipe.options.erase("vrm-version");
    }
    if (extension == ".vrm" || extension == ".vrma") {
        recipe.options.erase("for");
        recipe.options.erase("rest");
    }
    return recipe;
}

bool is_marker_file(const std::filesystem::path& path) {
    try {
        constexpr StoredFormat any_version{"marker file", "sinew-markers", std::numeric_limits<std::size_t>::max()};
        return extension_of(path) == ".json" && open_stored(path, any_version);
    } catch (const Error&) {
        return false;
    }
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
    const auto open = std::find(session.files.begin(), session.files.end(), opened_file(session));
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
    if (extension_of(next) != ".json") {
        start_loading(session, next, [&session, next](const std::shared_ptr<const Scene>& motion) {
            if (is_motion_for(*motion, session.document.scene())) {
                std::erase(session.files, next);
                offer_motion(session, next, motion, [&session] { take_following_motions(session); });
            }
        });
    }
}

void take_document(Session& session, const Opened& opened, bool saved) {
    session.waiting.clear();
    session.trial.reset();
    session.tools.stop();
    session.tools.pieces.clear();
    session.document.open(opened.revision, saved);
    session.cache = opened.cache;
    session.images = opened.images;
    session.joints = JointEditor(opened.revision);
    session.notices.dismiss_all();
    mention_warnings(session, *opened.revision.scene);
}

void show_model(Session& session, const Opened& opened) {
    session.markers_file = session.export_file = std::filesystem::path();
    session.recovery.clear();
    session.remains = session.recovery.remains_of(opened.revision.recipe.input);
    go_to(session, Step::inspect);
    take_document(session, opened, true);
    session.stage.open(opened.revision.scene, opened.revision.measures);
}

void show_again(Session& session, const Opened& opened, bool saved) {
    take_document(session, opened, saved);
    show_current_revision(session);
    session.notices.post(LogLevel::info, "Reloaded " + file_name(opened_file(session)));
}

Cast load_cast(const std::filesystem::path& file, std::size_t member, Warnings& warnings) {
    const FileWatch watch(file);
    RecipeFile stored = load_recipes(file);
    if (stored.recipes.empty()) {
        throw Error(ErrorKind::bad_input, to_utf8(file) + ": it lists no character");
    }
    for (Recipe& recipe : stored.recipes) {
        recipe.input = absolute_path(recipe.input);
    }
    warnings = stored.warnings;
    member %= stored.recipes.size();
    return {file, std::move(stored.recipes), member, member, watch};
}

void open_one_of(Session& session, std::vector<std::filesystem::path> files, std::size_t index,
                 std::size_t member = 0) {
    const std::filesystem::path path = files[index];
    Warnings warnings;
    const Cast cast = extension_of(path) == ".json" ? load_cast(path, member, warnings) : Cast();
    const Recipe recipe = cast.file.empty() ? recipe_for_model(session, path) : cast.recipes[cast.member];
    for (auto [set, end] = recipe.options.equal_range("set"); !cast.file.empty() && set != end; ++set) {
        const std::size_t equals = set->second.find('=');
        session.plugins->parse_variable(set->second.substr(0, equals), set->second.substr(equals + 1));
    }
    const FileWatch watch(recipe.input); // From before the read, so that a save during it is not missed.
    start_opening(session, recipe, true, [=, &session](const Opened& opened) mutable {
        if (cast.file.empty() && is_motion_for(*opened.revision.scene, session.document.scene())) {
            files.erase(files.begin() + static_cast<std::ptrdiff_t>(index));
            offer_motion(session, path, opened.revision.scene, [&session, files] { open_files(session, files); });
            return;
        }
        unless_unsaved(session, "Open " + file_name(path), [=, &session] {
            session.files = files;
            session.watch = watch;
            session.cast = cast;
            show_model(session, opened);
            session.notices.warn(warnings);
            remember(session.settings, path);
            if (index == 0 && !session.remains) {
                take_following_motions(session);
            }
        });
    });
}

/// Throws where a further file would replace one of the model's.
void check_output(const Session& session, const std::filesystem::path& path, const std::string& role) {
    OutputPlan plan;
    plan.add_input(session.document.path(), session.document.scene().sources);
    plan.add_output(path, role);
}

} // namespace

std::string file_name(const std::filesystem::path& path) {
    return to_utf8(path.filename());
}

const std::filesystem::path& opened_file(const Session& session) {
    return session.cast.file.empty() ? session.document.path() : session.cast.file;
}

void open_files(Session& session, std::vector<std::filesystem::path> files) {
    for (std::filesystem::path& file : files) {
        file = absolute_path(file);
    }
    if (!files.empty() && is_marker_file(files[0])) {
        if (session.document.path().empty()) {
            throw Error(ErrorKind::bad_argument, file_name(files[0]) + " is a marker file; open its model first");
        }
        open_markers(session, files[0]);
    } else if (!files.empty()) {
        open_one_of(session, std::move(files), 0);
    }
}

void open_neighbour(Session& session, int step) {
    const std::vector<std::filesystem::path>& files = session.files;
    const auto count = static_cast<std::ptrdiff_t>(files.size());
    const std::ptrdiff_t open = std::find(files.begin(), files.end(), opened_file(session)) - files.begin();
    if (const std::size_t members = session.cast.recipes.size(); members > 1) {
        // A member that fails to open is passed over next time.
        session.cast.tried = (session.cast.tried + members + step) % members;
        open_one_of(session, {session.cast.file}, 0, session.cast.tried);
    } else if (count > 1) {
        const auto index = static_cast<std::size_t>((open + count + step) % count);
        const std::filesystem::path path = files[index];
        open_one_of(session, files, index);
        std::erase(session.files, path); // Opening puts it back, so only a file that fails is passed over next time.
    }
}

void reload(Session& session) {
    if (session.cast.file.empty()) {
        build_again(session);
        return;
    }
    Warnings warnings;
    const Cast cast = load_cast(session.cast.file, session.cast.member, warnings);
    start_opening(session, cast.recipes[cast.member], true, [=, &session](const Opened& opened) {
        unless_unsaved(session, "Reload " + file_name(cast.file) + " from disk", [=, &session] {
            session.cast = cast;
            session.export_file.clear();
            session.watch = FileWatch(opened.revision.recipe.input);
            show_again(session, opened, true);
            session.notices.warn(warnings);
        });
    });
}

void build_again(Session& session) {
    start_opening(session, session.document.current().recipe, true, [&session](const Opened& opened) {
        auto waiting = std::move(session.waiting);
        show_again(session, opened, !session.document.unsaved());
        session.waiting = std::move(waiting);
    });
}

void add_motion_file(Session& session, const std::filesystem::path& path) {
    start_loading(session, path, [&session, path](const auto& motion) { offer_motion(session, path, motion); });
}

void try_motion_file(Session& session, const std::filesystem::path& path) {
    start_loading(session, path, [&session, path](const auto& motion) {
        session.shelf = shelf_of(path, motion);
        try_motion(session, session.shelf.motions[0]);
    });
}

void open_markers(Session& session, const std::filesystem::path& path) {
    const MarkerFile file = load_marker_file(path);
    session.markers_file = path;
    session.notices.warn(file.warnings);
    use_markers(session, static_cast<const RigOptions&>(file));
}

void save_markers(Session& session, const std::filesystem::path& path) {
    check_output(session, path, "the marker file");
    save_marker_file(session.document.current().edits, path);
    session.markers_file = path;
    session.notices.post(LogLevel::info, "Saved " + to_utf8(path));
}

void save_recipe(Session& session, const std::filesystem::path& path) {
    check_output(session, path, "the recipe");
    Cast cast = session.cast;
    cast.recipes.resize(std::max(cast.recipes.size(), std::size_t{1}));
    cast.recipes[cast.member] = recipe_for_output(session, export_path(session));
    save_recipes(cast.recipes, path);
    std::ranges::replace(session.files, std::filesystem::path(opened_file(session)), path);
    cast.file = path;
    cast.watch = FileWatch(path);
    session.cast = std::move(cast);
    session.document.mark_saved();
    remember(session.settings, path);
    session.notices.post(LogLevel::info, "Saved " + to_utf8(path));
}

std::filesystem::path recipe_path(const Session& session) {
    std::filesystem::path beside = session.document.path();
    return session.cast.file.empty() ? beside.replace_extension(".recipe.json") : session.cast.file;
}

std::filesystem::path markers_path(const Session& session) {
    std::filesystem::path beside = session.document.path();
    return session.markers_file.empty() ? beside.replace_extension(".markers.json") : session.markers_file;
}

std::filesystem::path export_path(const Session& session) {
    const std::filesystem::path& model = session.document.path();
    std::filesystem::path beside = model.parent_path() / model.stem();
    beside += extension_of(model) == ".glb" ? "_out.glb" : ".glb";
    const std::filesystem::path& named = session.document.current().recipe.output;
    return !session.export_file.empty() ? session.export_file : (named.empty() ? beside : named);
}

void restore_remains(Session& session) {
    if (const std::optional<Recipe> left = std::exchange(session.remains, std::nullopt)) {
        start_edit(session, {"Restore", [recipe = *left](Revision& revision) {
                                 const std::filesystem::path model = revision.recipe.input;
                                 revision.recipe = recipe;
                                 revision.recipe.input = model;
                             }});
    }
}

void discard_remains(Session& session) {
    session.remains.reset();
    session.recovery.discard(session.document.path());
}

void export_scene(Session& session, const std::filesystem::path& path, std::function<void()> then) {
    const auto finish = [&session, path, then = std::move(then)](const Warnings& warnings) {
        const Revision& current = session.document.current();
        const Scene& scene = *current.scene;
        const std::string extension = extension_of(path);
        const bool holds_rig =
            extension == ".glb" || extension == ".gltf" || (scene.skins.empty() && scene.clips.empty());
        session.export_file = path;
        session.notices.warn(without(notes_of(current, warnings), current.notes));
        session.notices.post(LogLevel::info, "Exported " + to_utf8(path));
        if (real_path(path) == real_path(session.document.path())) {
            // The edits are now in the model, and must not be made on it a second time.
            Revision baked = current;
            baked.recipe = recipe_for_model(session, path);
            baked.recipe.options.erase("up");
            baked.recipe.options.erase("scale");
            session.document.open(std::move(baked));
            session.cast = {};
            session.watch = FileWatch(path);
            if (!then) {
                build_again(session);
            }
        } else if (holds_rig && session.cast.file.empty()) {
            session.document.mark_saved();
        }
        if (then) {
            unless_unsaved(session, "Go on", then);
        }
    };
    const auto write = [finish, recipe = recipe_for_output(session, path),
                        options = make_options(session)](const Progress& progress) mutable {
        options.progress = progress;
        return [finish, warnings = make(recipe, options).warnings] { finish(warnings); };
    };
    session.worker.start("Exporting " + file_name(path), write, false);
}

void save_screenshot(Session& session, const std::filesystem::path& path, const Picture& picture) {
    check_output(session, path, "the screenshot");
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
