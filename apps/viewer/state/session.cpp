#include "session.h"

#include "edit_job.h"
#include "file_actions.h"

#include <sinew/files.h>

#include <algorithm>

namespace sinew::viewer {

Session::Session(const ViewerOptions& options, Settings remembered, const NativeWindow& window,
                 std::filesystem::path recovery_folder)
    : settings(std::move(remembered)), load_options(options.load), notices(options.log),
      recovery(std::move(recovery_folder)) {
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
    if (session.document.unsaved() || !session.waiting.empty()) {
        session.question = {what, std::move(proceed)};
    } else {
        proceed();
    }
}

bool finish_job(Session& session) {
    if (!session.worker.busy()) {
        return false;
    }
    bool ended = true;
    bool failed = true;
    attempt(session, [&] {
        ended = session.worker.finish();
        failed = false;
    });
    if (failed && session.document.current().measures) { // A joint that was dragged goes back.
        session.joints = JointEditor(session.document.current());
    }
    while (!session.worker.busy() && !session.waiting.empty()) {
        const std::function<void()> next = std::move(session.waiting.front());
        session.waiting.pop_front();
        attempt(session, next);
    }
    return ended;
}

void cancel_jobs(Session& session) {
    session.waiting.clear();
    session.worker.cancel();
}

void go_to(Session& session, Step step) {
    Stage& stage = session.stage;
    Overlays& overlays = stage.look.overlays;
    if (step != Step::motions) {
        end_trial(session);
    }
    stage.bound = step == Step::orient || step == Step::fit;
    if (stage.bound) {
        stage.posing = {};
        stage.playback.cut_to(*stage.scene(), none);
        stage.playback.playing = false;
        overlays.skeleton = false;
    }
    if (step != session.step) {
        overlays.weights =
            step == Step::weights ? !stage.scene()->skins.empty() : overlays.weights && session.step != Step::weights;
        overlays.joint = none;
        session.tools.stop();
        session.tools.pieces.clear();
        session.step = step;
    }
}

std::vector<std::uint32_t> picked_pieces(const Session& session, const Survey& survey) {
    std::vector<std::uint32_t> pieces;
    for (const std::size_t vertex : session.tools.pieces) {
        if (vertex < survey.point_of.size()) {
            pieces.push_back(survey.piece_of[survey.point_of[vertex]]);
        }
    }
    std::ranges::sort(pieces);
    pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
    return pieces;
}

std::vector<glm::vec3> picked_places(Session& session) {
    const Survey& survey = session.stage.await_survey();
    std::vector<glm::vec3> places;
    for (const std::uint32_t piece : picked_pieces(session, survey)) {
        if (survey.pieces[piece].area > 0) {
            places.push_back(to_marker_space(session.document.current(), survey.pieces[piece].place));
        }
    }
    if (places.empty()) {
        throw Error(ErrorKind::bad_argument, "click a piece of the model first");
    }
    return places;
}

float brush_radius(const Session& session) {
    return session.tools.radius * glm::length(session.stage.default_bounds().size());
}

void show_current_revision(Session& session) {
    const Revision& current = session.document.current();
    session.trial.reset();
    session.stage.revise(current.scene, current.measures);
    session.joints = JointEditor(current);
    if (session.step == Step::weights && session.stage.tree().joints.empty()) {
        session.stage.look.overlays.weights = false;
    }
}

void show_trial(Session& session, Revision revision) {
    session.stage.revise(revision.scene, revision.measures);
    session.trial = std::move(revision);
}

void end_trial(Session& session) {
    if (session.trial) {
        show_current_revision(session);
    }
}

void commit(Session& session, Revision revision) {
    revision.measures = revision.measures ? revision.measures : measure(*revision.scene);
    session.document.commit(std::move(revision));
    show_current_revision(session);
}

void undo(Session& session) {
    session.tools.stop();
    if (const Revision* undone = session.document.undoable()) {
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
    const auto adjust = [&](Pose& pose) { plugin_moves = session.plugins->adjust_pose(*stage.scene(), pose, context); };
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
    session.recovery.update(session.document);
    if (!can_edit(session) || session.question || session.remains) {
        return;
    }
    if (session.cast.watch.changed()) {
        reload(session);
    } else if (session.watch.changed()) {
        build_again(session);
    }
}

} // namespace sinew::viewer
