// Trying, adding and changing clips. A bare model is rigged first.
#pragma once

#include "session.h"

namespace sinew::viewer {

/// The clips of a motion file. Throws where it has none.
[[nodiscard]] Shelf shelf_of(const std::filesystem::path& file, std::shared_ptr<const Scene> motion);

/// Adds them as one step of the history, and plays the first. `then` may be empty.
void add_motions(Session& session, std::vector<RecipeItem> motions, std::function<void()> then = {});

/// Plays it without changing the document, until `keep_trial` or `end_trial`.
void try_motion(Session& session, RecipeItem motion);
void keep_trial(Session& session);

/// Adds a file's one clip. Several are put on `Session::shelf`, to choose from.
void offer_motion(Session& session, const std::filesystem::path& file, const std::shared_ptr<const Scene>& motion,
                  std::function<void()> then = {});

/// The options with which a clip is made: its own, over the recipe's.
[[nodiscard]] OptionValues clip_options(const Revision& revision, Index clip);

/// Sets one of those, or with no values clears it. The clip is made again from its motion, so nothing wears it down.
void adjust_clip(Session& session, Index clip, std::string_view option, std::vector<std::string> values);
void name_clip(Session& session, Index clip, const std::string& name);
void delete_clip(Session& session, Index clip);

} // namespace sinew::viewer
