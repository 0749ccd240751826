// What all edits share: each is a job on a copy of the scene, which becomes one step of the history.
#pragma once

#include "session.h"

namespace sinew::viewer {

/// What a job is making.
struct PendingEdit {
    Scene scene;
    Revision revision;    ///< Starts as the current one, whose scene it keeps until the end. It has a source and takes.
    bool upright = false; ///< As in `RigOptions`.
    Warnings warnings{};
};

using Change = std::function<void(PendingEdit&, const Progress&)>;

/// While a job runs, the edit waits for its turn. A `trial` is only shown. `then` may be empty.
void start_edit(Session& session, const std::string& label, Change change, std::function<void()> then = {},
                bool trial = false);

/// Rigs the source by the recipe, and makes the takes again. A mesh that is refused gets the best guess.
void refit(PendingEdit& draft, const Progress& progress);

/// The take's clip, for the draft's scene.
[[nodiscard]] Clip perform(const Take& take, PendingEdit& draft, const Progress& progress);

/// Makes the draft's scene the source of what follows, after a change that no recipe describes.
void start_afresh(PendingEdit& draft, const std::string& change);

/// One for each of the scene's own clips.
[[nodiscard]] std::vector<Take> own_takes(const std::shared_ptr<const Scene>& scene);

/// From the scene's bind pose to the space of the markers.
[[nodiscard]] glm::vec3 to_marker_space(const Revision& revision, const glm::vec3& place);

} // namespace sinew::viewer
