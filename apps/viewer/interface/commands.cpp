#include "commands.h"

#include "steps.h"

#include "state/dress_actions.h"
#include "state/edit_actions.h"
#include "state/file_actions.h"
#include "state/fit_actions.h"

#include <sinew/files.h>

#include <GLFW/glfw3.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

constexpr bool with_control = true;
constexpr bool with_shift = true;

Command toggle(const char* label, bool& value, int key = 0) {
    return {label, [&value] { value = !value; }, {key}, true, value};
}

std::filesystem::path last_folder(const Session& session) {
    const std::vector<std::string>& recent = session.settings.recent_files;
    return recent.empty() ? std::filesystem::path() : to_path(recent.front()).parent_path();
}

void ask_for_screenshot(Session& session, Interface& ui) {
    ui.dialog.emplace(FileRequest{"Save a screenshot",
                                  "Save",
                                  true,
                                  {".png"},
                                  last_folder(session),
                                  to_utf8(session.document.path().stem()) + ".png",
                                  [&ui](const auto& path) { ui.screenshot = path; }});
}

std::vector<Command> file_menu(Session& session, Interface& ui) {
    const bool idle = !session.worker.busy();
    const bool several = idle && (session.files.size() > 1 || session.cast.recipes.size() > 1);
    std::vector<Command> recent;
    for (const std::string& path : session.settings.recent_files) {
        recent.push_back({.label = file_name(to_path(path)),
                          .run = [&session, path] { open_files(session, {to_path(path)}); },
                          .help = path});
    }
    return {{"Open…", [&] { ask_to_open(session, ui); }, {'O', with_control}, idle},
            {.label = "Open recent", .enabled = idle && !recent.empty(), .entries = recent},
            {"Next file", [&] { open_neighbour(session, 1); }, {GLFW_KEY_PAGE_DOWN}, several},
            {"Previous file", [&] { open_neighbour(session, -1); }, {GLFW_KEY_PAGE_UP}, several},
            {"Reload", [&] { reload(session); }, {GLFW_KEY_F5}, can_edit(session)},
            {},
            {"Export…", [&] { ask_to_export(session, ui); }, {'E', with_control}, can_edit(session)},
            {"Save the recipe…",
             [&] { ask_to_save_recipe(session, ui); },
             {'S', with_control, with_shift},
             can_edit(session)},
            {"Open markers…", [&] { ask_for_markers(session, ui); }, {}, can_edit(session)},
            {"Save markers…",
             [&] { ask_to_save_markers(session, ui); },
             {'S', with_control},
             can_edit(session) && session.document.current().fitting},
            {"Screenshot…", [&] { ask_for_screenshot(session, ui); }, {GLFW_KEY_F12}, can_edit(session)},
            {},
            {"Quit", [&] { unless_unsaved(session, "Quit", [&] { session.quit = true; }); }, {'Q', with_control}}};
}

std::vector<Command> edit_menu(Session& session) {
    const Revision* undoable = session.document.undoable();
    const Revision* redoable = session.document.redoable();
    const std::string undone = undoable != nullptr ? " " + undoable->label : "";
    const std::string redone = redoable != nullptr ? " " + redoable->label : "";
    return {{"Undo" + undone, [&] { undo(session); }, {'Z', with_control}, can_edit(session) && !undone.empty()},
            {"Redo" + redone, [&] { redo(session); }, {'Y', with_control}, can_edit(session) && !redone.empty()}};
}

std::vector<Command> view_menu(Session& session) {
    Stage& stage = session.stage;
    Settings& settings = session.settings;
    const auto view = [&stage](const char* label, View side, int key) {
        return Command{label, [&stage, side] { stage.orbit.look_from(side); }, {key}};
    };
    const auto scale = [&settings](const char* label, float step, int key) {
        return Command{label,
                       [&value = settings.interface_scale, step] {
                           value = std::clamp(value + step, least_interface_scale, most_interface_scale);
                       },
                       {key, with_control}};
    };
    std::vector<Command> skinning;
    for (std::size_t i = 0; i < skinning_names.size(); ++i) {
        const auto mode = static_cast<SkinningMode>(i);
        skinning.push_back({.label = skinning_names[i],
                            .run = [&stage, mode] { stage.look.skinning = mode; },
                            .checked = stage.look.skinning == mode});
    }
    return {{"Frame the model", [&] { stage.frame(); }, {'F'}},
            view("Three-quarter", View::three_quarter, '0'),
            view("Front", View::front, '1'),
            view("Back", View::back, '2'),
            view("Left", View::left, '3'),
            view("Right", View::right, '4'),
            view("Top", View::top, '5'),
            {},
            toggle("Skeleton", stage.look.overlays.skeleton, 'S'),
            toggle("Weights", stage.look.overlays.weights, 'H'),
            toggle("Wireframe", stage.look.overlays.wireframe, 'W'),
            toggle("Normals", stage.look.overlays.normals, 'N'),
            toggle("Floor and shadows", settings.floor, 'G'),
            toggle("Draft while moving", settings.draft),
            {.label = "Skinning", .entries = skinning},
            {},
            toggle("Sidebar", settings.sidebar, GLFW_KEY_F9),
            scale("Larger text", 0.125F, '='),
            scale("Smaller text", -0.125F, '-')};
}

std::vector<Command> playback_menu(Session& session) {
    Stage& stage = session.stage;
    const auto clips = static_cast<Index>(stage.scene()->clips.size());
    const bool has_clip = stage.playback.clip() != none;
    const auto neighbour = [&stage, clips](int step) {
        return [&stage, clips, step] { stage.play((stage.playback.clip() + 1 + step + clips + 1) % (clips + 1) - 1); };
    };
    return {
        {"Play or pause", [&stage, has_clip] { has_clip ? stage.playback.toggle() : stage.play(0); }, {' '}, clips > 0},
        {"Next frame", [&] { stage.playback.step(1); }, {GLFW_KEY_RIGHT}, has_clip},
        {"Previous frame", [&] { stage.playback.step(-1); }, {GLFW_KEY_LEFT}, has_clip},
        {"First frame", [&] { stage.playback.seek(0); }, {GLFW_KEY_HOME}, has_clip},
        {},
        {"Next clip", neighbour(1), {GLFW_KEY_DOWN}, clips > 0},
        {"Previous clip", neighbour(-1), {GLFW_KEY_UP}, clips > 0},
        {},
        toggle("Loop", session.settings.loop, 'L'),
        toggle("Camera follows", session.settings.follow, 'C')};
}

std::vector<Command> character_menu(Session& session, Interface& ui) {
    const Scene& scene = session.document.scene();
    const bool ready = can_edit(session) && !scene.meshes.empty();
    std::vector<Command> entries{
        {"Rig", [&] { rig_model(session); }, {'R', with_control}, ready},
        {"Bind again", [&] { bind_model(session); }, {'B', with_control}, ready && !scene.skins.empty()},
        {"Bind to a skeleton…", [&] { ask_for_skeleton(session, ui); }, {}, ready},
        {"Test pose",
         [&] { toggle_test_pose(session.stage); },
         {'T'},
         !session.stage.tree().joints.empty(),
         session.stage.posing.test_pose},
        {"Add a motion…",
         [&] { ask_to_read(session, ui, "Add a motion", add_motion_file); },
         {'M', with_control},
         ready},
        {"Add a prop…", [&] { ask_to_read(session, ui, "Add a prop", add_prop); }, {}, ready},
        {"Try on a garment…", [&] { ask_to_read(session, ui, "Try on a garment", add_garment); }, {}, ready},
        {}};
    for (std::size_t i = 0; i < step_names.size(); ++i) {
        const auto step = static_cast<Step>(i);
        entries.push_back({step_names[i],
                           [&session, step] { go_to(session, step); },
                           {'0' + static_cast<int>(i), with_control},
                           !session.document.path().empty(),
                           session.step == step});
    }
    return entries;
}

std::vector<Command> plugins_menu(Session& session, Interface& ui) {
    std::vector<Command> entries;
    std::string plugin;
    for (const PluginAction& action : session.plugins->actions()) {
        if (action.plugin != plugin) {
            plugin = action.plugin;
            entries.push_back({plugin});
        }
        entries.push_back({.label = action.label,
                           .run = [&session, action] { run_plugin_action(session, action); },
                           .enabled = can_edit(session),
                           .help = action.help});
    }
    if (!entries.empty()) {
        entries.emplace_back();
    }
    entries.push_back({"Plugins and their settings", [&] { ui.wanted_tab = Tab::plugins; }});
    return entries;
}

} // namespace

std::vector<Command> menus(Session& session, Interface& ui) {
    return {{.label = "File", .shortcut = {'F'}, .entries = file_menu(session, ui)},
            {.label = "Edit", .shortcut = {'E'}, .entries = edit_menu(session)},
            {.label = "View", .shortcut = {'V'}, .entries = view_menu(session)},
            {.label = "Animation", .shortcut = {'A'}, .entries = playback_menu(session)},
            {.label = "Character", .shortcut = {'C'}, .entries = character_menu(session, ui)},
            {.label = "Plugins", .shortcut = {'P'}, .entries = plugins_menu(session, ui)},
            {.label = "Help", .shortcut = {'H'}, .entries = {toggle("Mouse and keys", ui.help, GLFW_KEY_F1)}}};
}

std::string shortcut_name(const Shortcut& shortcut) {
    const std::string prefix = std::string(shortcut.control ? "Ctrl+" : "") + (shortcut.shift ? "Shift+" : "");
    switch (shortcut.key) {
    case 0: return "";
    case GLFW_KEY_SPACE: return "Space";
    case GLFW_KEY_LEFT: return "Left";
    case GLFW_KEY_RIGHT: return "Right";
    case GLFW_KEY_UP: return "Up";
    case GLFW_KEY_DOWN: return "Down";
    case GLFW_KEY_HOME: return "Home";
    case GLFW_KEY_PAGE_UP: return "Page Up";
    case GLFW_KEY_PAGE_DOWN: return "Page Down";
    default: break;
    }
    return shortcut.key >= GLFW_KEY_F1 ? prefix + "F" + std::to_string(shortcut.key - GLFW_KEY_F1 + 1)
                                       : prefix + static_cast<char>(shortcut.key);
}

void ask_to_read(Session& session, Interface& ui, const char* title,
                 void (*read)(Session&, const std::filesystem::path&)) {
    ui.dialog.emplace(FileRequest{.title = title,
                                  .verb = "Open",
                                  .extensions = extensions(session, false),
                                  .folder = last_folder(session),
                                  .chosen = [&session, read](const auto& path) { read(session, path); }});
}

void ask_for_markers(Session& session, Interface& ui) {
    ui.dialog.emplace(FileRequest{.title = "Open markers",
                                  .verb = "Open",
                                  .extensions = {".json"},
                                  .folder = markers_path(session).parent_path(),
                                  .chosen = [&session](const auto& path) { open_markers(session, path); }});
}

void ask_to_save_markers(Session& session, Interface& ui) {
    const std::filesystem::path file = markers_path(session);
    ui.dialog.emplace(FileRequest{
        "Save markers", "Save", true, {".json"}, file.parent_path(), file_name(file), [&session](const auto& path) {
            save_markers(session, path);
        }});
}

void ask_to_save_recipe(Session& session, Interface& ui, const std::function<void()>& then) {
    const std::filesystem::path file = recipe_path(session);
    const auto chosen = [&session, then](const std::filesystem::path& path) {
        save_recipe(session, path);
        if (then) {
            then();
        }
    };
    ui.dialog.emplace(
        FileRequest{"Save the recipe", "Save", true, {".json"}, file.parent_path(), file_name(file), chosen});
}

void ask_to_open(Session& session, Interface& ui) {
    FileRequest request{"Open a model or a recipe", "Open", false, extensions(session, false), last_folder(session)};
    request.extensions.emplace_back(".json");
    request.chosen = [&session](const std::filesystem::path& path) { open_files(session, {path}); };
    ui.dialog.emplace(std::move(request));
}

void ask_for_skeleton(Session& session, Interface& ui) {
    ask_to_read(session, ui, "Bind to a skeleton", bind_model);
}

void ask_to_export(Session& session, Interface& ui, std::function<void()> then) {
    std::vector<std::string> writable = extensions(session, true);
    std::stable_partition(writable.begin(), writable.end(), [](const std::string& one) { return one == ".glb"; });
    ui.dialog.emplace(FileRequest{
        "Export", "Export", true, writable, export_path(session).parent_path(), file_name(export_path(session)),
        [&session, then = std::move(then)](const auto& path) { export_scene(session, path, then); }});
}

void toggle_test_pose(Stage& stage) {
    stage.posing.test_pose = !stage.posing.test_pose;
    if (stage.posing.test_pose) {
        stage.play(none);
    }
}

} // namespace sinew::viewer
