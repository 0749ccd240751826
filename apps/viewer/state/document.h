// The open scene and its history.
#pragma once

#include "measures.h"

#include <sinew/retarget.h>
#include <sinew/rig.h>

#include <memory>

namespace sinew::viewer {

/// How one clip is made, so that it can be made again with other settings or for another skeleton.
struct Take {
    std::string name{};
    std::string word{};                    ///< The motion's name or file. Empty for a clip that came with the model.
    std::shared_ptr<const Scene> motion{}; ///< Null for one of `named_motions`.
    Index clip = 0;
    RetargetOptions options{};
    float length = 0; ///< Seconds, before it is trimmed.
};

/// One state of the scene. It never changes, so the renderer and a background job can share it.
struct Revision {
    std::shared_ptr<const Scene> scene = std::make_shared<Scene>();
    std::string label{};                        ///< What made it, for "Undo Bind".
    std::shared_ptr<const RigReport> fitting{}; ///< Where the skeleton came from `rig`.
    Warnings notes{};                           ///< What the last binding reported.
    std::shared_ptr<const Measures> measures{};

    /// What `rig` is given. Where it is null, that is the scene itself, whose clips are all its own.
    std::shared_ptr<const Scene> source{};
    RigOptions recipe{};                     ///< What a marker file holds.
    std::shared_ptr<const Scene> skeleton{}; ///< A template from a file.
    std::filesystem::path skeleton_file{};
    std::vector<Take> takes{}; ///< One for each clip, where there is a source.

    /// The latest edits of the source and of the rig that no recipe describes, or empty.
    std::string changed_source{};
    std::string changed_rig{};
    bool stale_weights = false; ///< Whether joints have moved since the last binding.
};

/// Whether the two give the same marker file.
[[nodiscard]] bool same_recipe(const RigOptions& a, const RigOptions& b);

class Document {
public:
    /// The oldest revisions are dropped once all together take more than `history_bytes`. One undo always remains.
    explicit Document(std::size_t history_bytes = std::size_t{1} << 30U) : history_bytes_(history_bytes) {}

    /// Starts a new history.
    void open(std::filesystem::path path, std::shared_ptr<const Scene> scene,
              std::shared_ptr<const Measures> measures = nullptr);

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
