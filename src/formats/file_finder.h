// Finding the files that a model names.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sinew {

/// Looks for the files that a model names, however the author's machine spelled their paths: with backslashes, in
/// another letter case, percent-encoded, or in a folder that exists only there. It finds regular files only, and never
/// touches a network path.
class FileFinder {
public:
    /// `model` is the file that holds the names.
    explicit FileFinder(const std::filesystem::path& model);

    /// Tries the path as written, then ever shorter ends of it in the model's folder and in the usual texture folders
    /// beside and above it.
    [[nodiscard]] std::optional<std::filesystem::path> find(std::string_view spelled);

private:
    struct Listing;

    [[nodiscard]] std::optional<std::filesystem::path> follow(std::filesystem::path from,
                                                              std::span<const std::string> parts);
    [[nodiscard]] const Listing& listing(const std::filesystem::path& folder);

    std::filesystem::path folder_;
    std::map<std::filesystem::path, std::shared_ptr<const Listing>> listings_;
};

/// The names between a path's slashes of either kind, without any ".".
[[nodiscard]] std::vector<std::string> path_parts(std::string_view path);

} // namespace sinew
