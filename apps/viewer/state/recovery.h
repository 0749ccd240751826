// A copy of unsaved work on disk, which outlives a crash.
#pragma once

#include "document.h"

#include <future>

namespace sinew::viewer {

/// What was left of the work on one model.
struct Remains {
    std::filesystem::path scene{};
    std::filesystem::path markers{};  ///< Empty unless they make the rig again from the model.
    std::filesystem::path skeleton{}; ///< The template's file, or empty.
};

class Recovery {
public:
    /// With an empty folder, nothing is kept.
    explicit Recovery(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Starts to write a copy of the document where it is unsaved, and otherwise deletes the one that this wrote.
    /// Throws what the last writing threw.
    void update(const Document& document);

    /// Waits for the copy that is being written.
    void finish();

    /// Deletes the copy that this wrote.
    void clear();

    /// The models whose copies were there when first asked, less those that have been discarded.
    [[nodiscard]] const std::vector<std::filesystem::path>& models();
    [[nodiscard]] std::optional<Remains> remains_of(const std::filesystem::path& model) const;
    void discard(const std::filesystem::path& model);

private:
    [[nodiscard]] std::filesystem::path file_for(const std::filesystem::path& model, const char* ending) const;

    std::filesystem::path folder_;
    std::optional<std::vector<std::filesystem::path>> models_;
    std::filesystem::path model_; ///< Whose copy this wrote.
    std::weak_ptr<const Scene> copied_;
    std::future<void> writing_;
};

} // namespace sinew::viewer
