// Taking images into a scene, and out of it.
#pragma once

#include "formats/model_files.h"

namespace sinew {

/// The images that a format holds as they are.
enum class ImageTypes { png_and_jpeg, gltf };

/// Adds a model's images to its scene, each file once. What is no image never gets in.
class TextureLoader {
public:
    /// `holder` is the file that names the images.
    TextureLoader(Scene& scene, SideFiles& files, std::filesystem::path holder,
                  ImageTypes types = ImageTypes::png_and_jpeg)
        : scene_(scene), files_(files), holder_(std::move(holder)), types_(types) {}

    /// The image in the file that the model calls `spelled`; or `none` and a warning that starts with `place`, such as
    /// "hero.mtl:3".
    [[nodiscard]] Index load(std::string_view spelled, std::string_view place);

    /// The same for an image that the model holds. One that is not of `types` becomes PNG.
    [[nodiscard]] Index embed(Image image, std::string_view place);

private:
    Scene& scene_;
    SideFiles& files_;
    std::filesystem::path holder_;
    ImageTypes types_;
    std::map<std::string, Index, std::less<>> by_spelling_;
    std::map<std::filesystem::path, Index> by_file_;
};

/// A copy of `scene` whose images are all sound and of `types`; or nothing where they are already. One that does not
/// decode is left out, and named in `warnings`.
[[nodiscard]] std::optional<Scene> with_images_of(ImageTypes types, const Scene& scene, Warnings& warnings);

/// A name for each of the scene's images, as a file beside `model`. The names are distinct, start with the model's
/// own, and hold only letters, digits, dots, dashes and underscores.
[[nodiscard]] std::vector<std::string> image_file_names(const Scene& scene, const std::filesystem::path& model);

} // namespace sinew
