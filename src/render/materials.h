// A scene's materials on a device.
#pragma once

#include "render/device.h"

#include <map>

namespace sinew::drawing {

class Materials {
public:
    /// Decodes and uploads each image that a drawn material uses. One that cannot be decoded gets a warning.
    Materials(Device& device, const Scene& scene, Warnings& warnings);

    /// The primitive's material, or the one for a primitive that has none.
    [[nodiscard]] const Material& of(const Primitive& primitive) const;

    /// Adds to `draw` the factors, textures and features that show `material` on `primitive`.
    void apply(const Material& material, const Primitive& primitive, Draw& draw) const;

private:
    using ImageUse = std::pair<Index, bool>; ///< An image, and whether it is read as sRGB.

    std::vector<Material> materials_; ///< The scene's, with stand-ins for the textures that do not decode.
    std::map<ImageUse, std::unique_ptr<GpuTexture>> textures_;
    std::array<std::unique_ptr<GpuTexture>, 2> white_; ///< Linear and sRGB, so that a slot's format never changes.
    Material clay_;
    Material vertex_painted_;
};

/// The set of texture coordinates that `texture` is drawn with, or -1 where the primitive has none.
[[nodiscard]] int texcoord_set_for(const Texture& texture, const Primitive& primitive);

} // namespace sinew::drawing
