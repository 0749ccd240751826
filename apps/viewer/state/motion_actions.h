// Trying, adding and changing clips. A bare model is rigged first.
#pragma once

#include "session.h"

namespace sinew::viewer {

/// One of `named_motions`.
[[nodiscard]] Take named_take(const std::string& name);

/// One for each clip of a motion file. Throws where it has none.
[[nodiscard]] std::vector<Take> takes_of(const std::filesystem::path& file, const std::shared_ptr<const Scene>& motion);

/// Adds them as one step of the history, and plays the first. `then` may be empty.
void add_takes(Session& session, std::vector<Take> takes, std::function<void()> then = {});

/// Plays it without changing the document, until `keep_trial` or `end_trial`.
void try_take(Session& session, Take take);
void keep_trial(Session& session);

/// Adds a file's one clip. Several are put on `Session::shelf`, to choose from.
void offer_motion(Session& session, const std::filesystem::path& file, const std::shared_ptr<const Scene>& motion,
                  std::function<void()> then = {});

/// How a clip of the document is made from its motion.
[[nodiscard]] Take take_of(const Session& session, Index clip);

/// Makes the clip again from its motion, so that no setting wears it down.
void adjust_clip(Session& session, Index clip, const RetargetOptions& options);
void name_clip(Session& session, Index clip, const std::string& name);
void delete_clip(Session& session, Index clip);

} // namespace sinew::viewer
