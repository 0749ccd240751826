// All that the viewer holds, apart from its window and panels.
#pragma once

#include "document.h"
#include "file_watch.h"
#include "joint_editor.h"
#include "notices.h"
#include "recovery.h"
#include "settings.h"
#include "stage.h"
#include "tools.h"
#include "viewer.h"
#include "worker.h"

#include <sinew/bind.h>

#include <deque>

namespace sinew::viewer {

/// Something that would lose unsaved changes, and waits for the user's word.
struct Question {
    std::string what; ///< Such as "Quit".
    std::function<void()> proceed;
};

/// A file's clips, to choose from.
struct Shelf {
    std::shared_ptr<const Scene> scene{};
    std::vector<RecipeItem> motions{}; ///< One for each clip.
};

/// The recipe file that the document was read from, or last saved to.
struct Cast {
    std::filesystem::path file{};
    std::vector<Recipe> recipes{};
    std::size_t member = 0; ///< The one that is open.
    std::size_t tried = 0;  ///< The one that was last stepped to.
    FileWatch watch{};
};

struct Session {
    /// Starts the plugins, but for those that the settings disable. It opens none of the files.
    Session(const ViewerOptions& options, Settings remembered, const NativeWindow& window,
            std::filesystem::path recovery_folder = {});

    Settings settings;
    OptionValues load_options; ///< For each model that is opened.
    BindOptions bind_options;

    Notices notices;
    std::unique_ptr<PluginHost> plugins;
    Document document;
    Stage stage;
    std::shared_ptr<const DecodedImages> images; ///< Of a model that has just been opened, until it is drawn.
    Step step = Step::inspect;
    Tools tools;
    JointEditor joints;            ///< Of the current revision.
    std::optional<Revision> trial; ///< Shown in place of that, and in no history.
    Shelf shelf;
    Cast cast;
    std::shared_ptr<StepCache> cache;   ///< Only the worker's job uses it.
    std::filesystem::path markers_file; ///< The last that was opened or saved.
    std::filesystem::path export_file;  ///< The last that was written.
    Recovery recovery;
    std::optional<Recipe> remains;             ///< Of earlier work on the open model, while they are offered.
    std::deque<std::function<void()>> waiting; ///< Edits that were made while a job ran.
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

/// Where the job has ended, takes its result and starts the next edit that waits. Returns whether it had ended.
bool finish_job(Session& session);

/// Cancels the job, and forgets the edits that wait.
void cancel_jobs(Session& session);

/// Shows the model as that step needs it.
void go_to(Session& session, Step step);

/// The pieces that `Tools::pieces` names, and a place on each in the space of the markers.
[[nodiscard]] std::vector<std::uint32_t> picked_pieces(const Session& session, const Survey& survey);
[[nodiscard]] std::vector<glm::vec3> picked_places(Session& session);

/// In the scene's units.
[[nodiscard]] float brush_radius(const Session& session);

void show_current_revision(Session& session);
void show_trial(Session& session, Revision revision);
void end_trial(Session& session);

void commit(Session& session, Revision revision);
void undo(Session& session);
void redo(Session& session);

void set_plugin_enabled(Session& session, std::size_t plugin, bool enabled);

/// Calls `action`, and turns its failure into a notice.
void attempt(Session& session, const std::function<void()>& action);

/// Moves playback on and poses the model. Returns whether the pose will go on changing.
bool advance(Session& session, float seconds);

/// Reloads the model and the plugins whose files have changed, and keeps a copy of unsaved work. Call it about twice a
/// second.
void poll_files(Session& session);

} // namespace sinew::viewer
