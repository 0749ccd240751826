#include "session.h"

#include "file_actions.h"

#include <sinew/files.h>

namespace sinew::viewer {
namespace {

void show_current_revision(Session& session) {
    session.joint_editor.reset();
    session.stage.revise(session.document.current().scene);
}

} // namespace

Session::Session(const ViewerOptions& options, Settings remembered, const NativeWindow& window)
    : settings(std::move(remembered)), load_options(options.load), notices(options.log) {
    PluginHostOptions host{.window = window,
                           .log = [this](LogLevel level, std::string_view line) { notices.post(level, line); },
                           .reloadable = true};
    for (const std::string& path : settings.disabled_plugins) {
        host.disabled.push_back(to_path(path));
    }
    plugins = options.start_plugins(std::move(host));
}

bool can_edit(const Session& session) {
    return !session.document.path().empty() && !session.worker.busy();
}

void unless_unsaved(Session& session, const std::string& what, std::function<void()> proceed) {
    if (session.document.unsaved() || (session.joint_editor && session.joint_editor->changed())) {
        session.question = {what, std::move(proceed)};
    } else {
        proceed();
    }
}

void commit(Session& session, Revision revision) {
    session.document.commit(std::move(revision));
    show_current_revision(session);
}

void undo(Session& session) {
    if (session.joint_editor && session.joint_editor->changed()) {
        session.joint_editor->undo();
    } else if (const Revision* undone = session.document.undoable()) {
        session.notices.post(LogLevel::info, "Undid " + undone->label);
        session.document.undo();
        show_current_revision(session);
    }
}

void redo(Session& session) {
    if (const Revision* redone = session.document.redoable()) {
        session.notices.post(LogLevel::info, "Redid " + redone->label);
        session.document.redo();
        show_current_revision(session);
    }
}

void set_plugin_enabled(Session& session, std::size_t plugin, bool enabled) {
    const std::string path = to_utf8(session.plugins->plugins().at(plugin).path);
    std::erase(session.settings.disabled_plugins, path);
    if (enabled) {
        session.plugins->enable(plugin);
    } else {
        session.plugins->disable(plugin);
        session.settings.disabled_plugins.push_back(path);
    }
}

void attempt(Session& session, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        session.notices.post(error.kind() == ErrorKind::cancelled ? LogLevel::info : LogLevel::error, error.what());
    } catch (const std::bad_alloc&) {
        session.notices.post(LogLevel::error, "out of memory");
    } catch (const std::exception& error) {
        session.notices.post(LogLevel::error, error.what());
    }
}

bool advance(Session& session, float seconds) {
    Stage& stage = session.stage;
    session.seconds += seconds;
    stage.look.floor = session.settings.floor;
    stage.playback.loop = session.settings.loop;
    stage.playback.advance(seconds);

    const PoseContext context{.seconds = session.seconds,
                              .clip = stage.playback.clip(),
                              .clip_time = stage.playback.time(),
                              .camera = camera_to_scene(stage.orbit.camera())[3]};
    bool plugin_moves = false;
    const auto adjust = [&](Pose& pose) {
        plugin_moves = !session.joint_editor && session.plugins->adjust_pose(*stage.scene(), pose, context);
    };
    const bool swinging = stage.update_pose(adjust, seconds);
    if (!stage.complaint.empty()) {
        session.notices.post(LogLevel::warning, stage.complaint);
        stage.complaint.clear();
    }
    if (session.settings.follow) {
        stage.follow();
    }
    return plugin_moves || swinging || stage.playback.moving();
}

void poll_files(Session& session) {
    for (const std::size_t index : session.plugins->reload_changed()) {
        if (const Plugin plugin = session.plugins->plugins()[index]; plugin.state == PluginState::active) {
            session.notices.post(LogLevel::info, "Reloaded the plugin " + plugin.name);
        }
    }
    if (can_edit(session) && !session.question && session.watch.changed()) {
        reload(session);
    }
}

} // namespace sinew::viewer
