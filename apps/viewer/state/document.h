// The open recipe and its history.
#pragma once

#include "measures.h"

#include <sinew/make.h>

#include <memory>

namespace sinew::viewer {

/// A recipe, and what it builds. The scene never changes, so the renderer and a background job can share it.
struct Revision {
    std::shared_ptr<const Scene> scene = std::make_shared<Scene>();
    std::string label{}; ///< What made it, for "Undo Bind".
    Recipe recipe{};
    RigOptions edits{};              ///< The recipe's own, or those of its marker file.
    Transform placement{};           ///< From the space of those to the scene's bind pose.
    std::vector<ClipSource> clips{}; ///< One for each of the scene's.
    std::vector<PropReport> props{}; ///< One for each of the recipe's.
    std::vector<std::string> results{};
    Warnings notes{};                           ///< What the steps after loading reported.
    std::shared_ptr<const RigReport> fitting{}; ///< Where the skeleton came from `rig`.
    std::shared_ptr<const Measures> measures{};

    /// Whether the file's own joints have moved, and still have the file's weights.
    [[nodiscard]] bool stale_weights() const { return !fitting && recipe.task != Task::bind && !edits.markers.empty(); }
};

class Document {
public:
    /// The oldest revisions are dropped once all together take more than `history_bytes`. One undo always remains.
    explicit Document(std::size_t history_bytes = std::size_t{1} << 30U) : history_bytes_(history_bytes) {}

    /// Starts a new history.
    void open(Revision revision, bool saved = true);

    /// Makes `revision` current, and drops what could have been redone.
    void commit(Revision revision);

    /// The model's, or empty where none is open.
    [[nodiscard]] const std::filesystem::path& path() const { return current().recipe.input; }
    [[nodiscard]] const Revision& current() const { return history_[position_]; }
    [[nodiscard]] const Scene& scene() const { return *current().scene; }

    /// The revision that each would take back or restore, or null.
    [[nodiscard]] const Revision* undoable() const { return position_ > 0 ? &current() : nullptr; }
    [[nodiscard]] const Revision* redoable() const;
    void undo();
    void redo();

    /// Whether the current revision is in no file.
    [[nodiscard]] bool unsaved() const { return !path().empty() && saved_.lock() != current().scene; }
    void mark_saved() { saved_ = current().scene; }

private:
    std::size_t history_bytes_;
    std::vector<Revision> history_{1};
    std::size_t position_ = 0;
    std::weak_ptr<const Scene> saved_;
};

} // namespace sinew::viewer
