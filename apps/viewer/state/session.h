// All that the viewer holds, apart from its window and panels.
#pragma once

#include "document.h"
#include "file_watch.h"
#include "joint_editor.h"
#include "notices.h"
#include "settings.h"
#include "stage.h"
#include "viewer.h"
#include "worker.h"

#include <sinew/bind.h>

namespace sinew::viewer {

/// Something that would lose unsaved changes, and waits for the user's word.
struct Question {
    std::string what; ///< Such as "Quit".
    std::function<void()> proceed;
};

struct Session {
    /// Starts the plugins, but for those that the settings disable. It opens none of the files.
    Session(const ViewerOptions& options, Settings remembered, const NativeWindow& window);

    Settings settings;
    LoadOptions load_options;
    BindOptions bind_options;
    std::string rig_template; ///< Empty takes the one that fits best.
    bool in_place = false;    ///< For the motions that are added.

    Notices notices;
    std::unique_ptr<PluginHost> plugins;
    Document document;
    Stage stage;
    std::optional<JointEditor> joint_editor; ///< While fitted joints are being adjusted.
    FileWatch watch;
    std::vector<std::filesystem::path> files; ///< Those that were given together, to step through.
    std::optional<Question> question;
    bool quit = false;
    double seconds = 0; ///< Since the start.
    Worker worker;      ///< Last, so that its job ends before anything that it uses.
};

/// Whether a model is open and no job is running.
[[nodiscard]] bool can_edit(const Session& session);

/// Calls `proceed` now, or else leaves a question.
void unless_unsaved(Session& session, const std::string& what, std::function<void()> proceed);

void commit(Session& session, Revision revision);
void undo(Session& session);
void redo(Session& session);

void set_plugin_enabled(Session& session, std::size_t plugin, bool enabled);

/// Calls `action`, and turns its failure into a notice.
void attempt(Session& session, const std::function<void()>& action);

/// Moves playback on and poses the model. Returns whether the pose will go on changing.
bool advance(Session& session, float seconds);

/// Reloads the model and the plugins whose files have changed. Call it about twice a second.
void poll_files(Session& session);

} // namespace sinew::viewer
