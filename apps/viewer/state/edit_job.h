// What all edits share: each changes the recipe, builds it as a job, and becomes one step of the history.
#pragma once

#include "session.h"

namespace sinew::viewer {

struct Edit {
    std::string label;
    /// Changes the recipe of a copy of the latest revision, on the job's thread. Where it replaces the scene as well,
    /// nothing is built.
    std::function<void(Revision&)> change;
    std::function<void()> then{};
    bool refits = false; ///< Whether a motion that no longer suits the skeleton is dropped. Otherwise the edit fails.
    bool trial = false;  ///< Whether it is only shown.
};

/// While a job runs, the edit waits for its turn. A mesh that would be refused as no creature gets the best guess.
void start_edit(Session& session, const Edit& edit);

/// With the session's plugins and its cache.
[[nodiscard]] MakeOptions make_options(Session& session);

/// A job's warnings, without those of loading the model and without its name.
[[nodiscard]] Warnings notes_of(const Revision& revision, const Warnings& warnings);

/// Throws as `assemble` does.
[[nodiscard]] Revision built_revision(const Recipe& recipe, const MakeOptions& options, bool opening = false);

/// Also drops the rigging options that the new task does not take.
void set_task(Recipe& recipe, Task task);

/// Has a bare mesh rigged, for a motion, a prop or a garment.
void need_skeleton(Revision& revision);

/// The recipe's own edits, to change. They start as those of its marker file, which it then no longer names.
[[nodiscard]] RigOptions& own_edits(Revision& revision);

/// The option's last value, or else `fallback`.
[[nodiscard]] std::string value_of(const OptionValues& values, std::string_view name, const std::string& fallback = {});

/// Replaces all the option's values. Throws as `set_option` does.
void set_values(OptionValues& values, const Option& option, std::span<const std::string> given);

/// From the scene's bind pose to the space of the markers.
[[nodiscard]] glm::vec3 to_marker_space(const Revision& revision, const glm::vec3& place);

} // namespace sinew::viewer
