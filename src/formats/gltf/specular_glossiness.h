// KHR_materials_pbrSpecularGlossiness as metallic-roughness, by the conversion in that extension's examples.
#pragma once

#include "platform/limits.h"

#include <sinew/scene.h>

#include <map>

namespace sinew::gltf {

struct Glossy {
    glm::vec4 diffuse{1.0F};
    glm::vec4 specular{1.0F}; ///< With the glossiness in alpha.
    Texture diffuse_texture{};
    Texture specular_texture{};
};

class GlossyConverter {
public:
    /// Textures that must be converted texel by texel are added to `images`.
    explicit GlossyConverter(std::vector<Image>& images) : images_(images) {}

    /// Sets the base colour, metallic and roughness, with their textures. Returns false where the specular texture had
    /// to be passed over: an image does not decode, it is mapped unlike the diffuse one, or the limit is reached.
    bool convert(const Glossy& glossy, Material& material);

private:
    /// The first of two new images, or `none`.
    [[nodiscard]] Index bake(const Glossy& glossy, const std::string& name);

    std::vector<Image>& images_;
    std::map<std::pair<std::array<Index, 2>, std::array<float, 8>>, Index> baked_;
    std::size_t texels_left_ = limits::picture_pixels;
};

} // namespace sinew::gltf
