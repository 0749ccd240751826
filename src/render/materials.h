// A scene's materials on a device.
#pragma once

#include "render/device.h"

#include <map>

namespace sinew::drawing {

/// The size and a hash of an image's bytes, and whether it is read as sRGB.
using ImageKey = std::tuple<std::size_t, std::size_t, bool>;
using Mipmaps = std::map<ImageKey, std::vector<Picture>>;

/// What need not be decoded again.
struct TextureStock {
    std::map<ImageKey, std::shared_ptr<GpuTexture>> uploaded{};
    const Mipmaps* decoded = nullptr;
};

/// Of the images that the scene's materials use, as many as decode and fit in a bounded memory.
[[nodiscard]] Mipmaps decode_ahead(const Scene& scene);

class Materials {
public:
    /// Decodes and uploads each image that a drawn material uses. One that cannot be decoded gets a warning.
    /// `stock` is left with this scene's textures.
    Materials(Device& device, const Scene& scene, TextureStock& stock, Warnings& warnings);

    [[nodiscard]] const Material& of(const Primitive& primitive) const;

    /// Adds to `draw` the factors, textures and features that show `material` on `primitive`.
    void apply(const Material& material, const Primitive& primitive, Draw& draw) const;

private:
    using ImageUse = std::pair<Index, bool>; ///< An image, and whether it is read as sRGB.

    /// Returns the uses that the stock cannot serve.
    std::vector<ImageUse> take_from(TextureStock& stock, Device& device, const Scene& scene);

    std::vector<Material> materials_; ///< The scene's, with stand-ins for the textures that do not decode.
    std::map<ImageUse, ImageKey> keys_;
    std::map<ImageUse, std::shared_ptr<GpuTexture>> textures_;
    std::array<std::unique_ptr<GpuTexture>, 2> white_; ///< Linear and sRGB, so that a slot's format never changes.
};

/// The primitive's one of `materials`, or the one for a primitive that has none.
[[nodiscard]] const Material& material_of(const Primitive& primitive, std::span<const Material> materials);

/// The set of texture coordinates that `texture` is drawn with, or -1 where the primitive has none.
[[nodiscard]] int texcoord_set_for(const Texture& texture, const Primitive& primitive);

} // namespace sinew::drawing
