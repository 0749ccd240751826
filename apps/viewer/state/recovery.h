// The recipe of unsaved work, kept on disk so that it outlives a crash.
#pragma once

#include "document.h"

namespace sinew::viewer {

class Recovery {
public:
    /// With an empty folder, nothing is kept.
    explicit Recovery(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Writes the document's recipe where it is unsaved, and otherwise deletes the copy that this wrote.
    void update(const Document& document);

    /// Deletes the copy that this wrote.
    void clear();

    /// The models whose copies were there when first asked, less those that have been discarded.
    [[nodiscard]] const std::vector<std::filesystem::path>& models();
    [[nodiscard]] std::optional<Recipe> remains_of(const std::filesystem::path& model) const;
    void discard(const std::filesystem::path& model);

private:
    [[nodiscard]] std::filesystem::path file_for(const std::filesystem::path& model) const;

    std::filesystem::path folder_;
    std::optional<std::vector<std::filesystem::path>> models_;
    std::filesystem::path model_; ///< Whose copy this wrote.
    std::weak_ptr<const Scene> copied_;
};

} // namespace sinew::viewer
