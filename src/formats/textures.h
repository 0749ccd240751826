// Finding the files that a model names, and taking images into a scene.
#pragma once

#include <sinew/scene.h>

#include <filesystem>
#include <map>
#include <optional>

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
    using Listing = std::map<std::string, std::filesystem::path>;

    [[nodiscard]] std::optional<std::filesystem::path> follow(std::filesystem::path from,
                                                              std::span<const std::string> parts);
    [[nodiscard]] const Listing& listing(const std::filesystem::path& folder);

    std::filesystem::path folder_;
    std::map<std::filesystem::path, Listing> listings_; ///< By name, and by a slash and the name in lower case.
};

/// Adds a model's images to its scene, each file once. What is no image never gets in.
class TextureLoader {
public:
    TextureLoader(Scene& scene, const std::filesystem::path& model);

    /// The image in the file that the model calls `spelled`; or `none` and a warning that starts with `place`, such as
    /// "hero.mtl:3".
    [[nodiscard]] Index load(std::string_view spelled, std::string_view place);

    /// The same for an image that the model holds. Anything but PNG and JPEG becomes PNG.
    [[nodiscard]] Index embed(Image image, std::string_view place);

private:
    Scene& scene_;
    std::string model_name_;
    FileFinder finder_;
    std::map<std::string, Index, std::less<>> by_spelling_;
    std::map<std::filesystem::path, Index> by_file_;
};

/// Decodes %20 and its like.
[[nodiscard]] std::string percent_decoded(std::string_view text);

/// A copy of `scene` without the images that do not decode, each named in `warnings`; or nothing where all do.
[[nodiscard]] std::optional<Scene> without_damaged_images(const Scene& scene, Warnings& warnings);

/// A name for each of the scene's images, as a file beside `model`. The names are distinct, start with the model's
/// own, and hold only letters, digits, dots, dashes and underscores.
[[nodiscard]] std::vector<std::string> image_file_names(const Scene& scene, const std::filesystem::path& model);

} // namespace sinew
