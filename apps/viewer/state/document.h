// The open scene and its history.
#pragma once

#include <sinew/rig.h>

#include <memory>

namespace sinew::viewer {

/// One state of the scene. It never changes, so the renderer and a background job can share it.
struct Revision {
    std::shared_ptr<const Scene> scene = std::make_shared<Scene>();
    std::string label{};                        ///< What made it, for "Undo Bind".
    std::shared_ptr<const RigReport> fitting{}; ///< Where the skeleton came from `rig`.
    std::vector<std::string> notes{};           ///< What the last binding reported.
};

class Document {
public:
    /// The oldest revisions are dropped once all together take more than `history_bytes`. One undo always remains.
    explicit Document(std::size_t history_bytes = std::size_t{1} << 30U) : history_bytes_(history_bytes) {}

    /// Starts a new history.
    void open(std::filesystem::path path, std::shared_ptr<const Scene> scene);

    /// Makes `revision` current, and drops what could have been redone.
    void commit(Revision revision);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// The files that were read when it was opened.
    [[nodiscard]] const std::vector<std::string>& sources() const { return sources_; }
    [[nodiscard]] const Revision& current() const { return history_[position_]; }
    [[nodiscard]] const Scene& scene() const { return *current().scene; }

    /// The revision that each would take back or restore, or null.
    [[nodiscard]] const Revision* undoable() const { return position_ > 0 ? &current() : nullptr; }
    [[nodiscard]] const Revision* redoable() const;
    void undo();
    void redo();

    /// Whether the current scene is in no file.
    [[nodiscard]] bool unsaved() const { return !path_.empty() && saved_.lock() != current().scene; }
    void mark_saved() { saved_ = current().scene; }

private:
    std::size_t history_bytes_;
    std::filesystem::path path_;
    std::vector<std::string> sources_;
    std::vector<Revision> history_{1};
    std::size_t position_ = 0;
    std::weak_ptr<const Scene> saved_;
};

} // namespace sinew::viewer
