#include "formats/gltf/specular_glossiness.h"

#include "platform/parallel.h"
#include "scene/image_probe.h"
#include "scene/srgb.h"

#include <algorithm>
#include <bit>

namespace sinew::gltf {
namespace {

constexpr float dielectric = 0.04F; ///< What a surface that is no metal reflects head on.

struct Metallic {
    glm::vec3 base_colour;
    float metallic;
};

float perceived_brightness(const glm::vec3& colour) {
    return std::sqrt(glm::dot(colour * colour, {0.299F, 0.587F, 0.114F}));
}

/// Solves for the metalness at which both models reflect as much, diffusely and as a mirror.
Metallic as_metallic(const glm::vec3& diffuse, const glm::vec3& specular) {
    constexpr float tiny = 1e-6F;
    const glm::vec3 scattered = diffuse * (1 - std::max({specular.x, specular.y, specular.z})) / (1 - dielectric);
    const float mirrored = perceived_brightness(specular);
    const float b = perceived_brightness(scattered) + mirrored - 2 * dielectric;
    const float root = std::sqrt(std::max(b * b - 4 * dielectric * (dielectric - mirrored), 0.0F));
    const float metallic = mirrored < dielectric ? 0 : std::clamp((root - b) / (2 * dielectric), 0.0F, 1.0F);
    const glm::vec3 from_diffuse = scattered / std::max(1 - metallic, tiny);
    const glm::vec3 from_specular = (specular - dielectric * (1 - metallic)) / std::max(metallic, tiny);
    return {glm::clamp(glm::mix(from_diffuse, from_specular, metallic * metallic), 0.0F, 1.0F), metallic};
}

/// The texel of an sRGB picture that lies where `texel` does in `grid`, as linear numbers.
glm::vec4 linear_texel(const Picture& picture, const Picture& grid, std::size_t texel) {
    static const std::array<float, 256> linear = [] {
        std::array<float, 256> table{};
        for (std::size_t i = 0; i < table.size(); ++i) {
            table[i] = linear_from_srgb(static_cast<float>(i) / 255);
        }
        return table;
    }();
    const std::size_t x = texel % grid.width * picture.width / grid.width;
    const std::size_t y = texel / grid.width * picture.height / grid.height;
    const std::uint8_t* rgba = &picture.rgba[4 * (y * picture.width + x)];
    return {linear[rgba[0]], linear[rgba[1]], linear[rgba[2]], static_cast<float>(rgba[3]) / 255};
}

void put_texel(Picture& picture, std::size_t texel, const glm::vec4& value) {
    for (int i = 0; i < 4; ++i) {
        picture.rgba[4 * texel + i] = static_cast<std::uint8_t>(std::lround(255 * value[i]));
    }
}

bool mapped_alike(const Texture& a, const Texture& b) {
    return a.image == none || b.image == none ||
           (a.texcoord_set == b.texcoord_set && a.offset == b.offset && a.rotation == b.rotation && a.scale == b.scale);
}

} // namespace

Index GlossyConverter::bake(const Glossy& glossy, const std::string& name) {
    const std::array sources{glossy.diffuse_texture.image, glossy.specular_texture.image};
    Picture colours{1, 1};
    for (const Index source : sources) {
        const ImageHeader header = source == none ? ImageHeader{} : probe_image(images_[source].bytes);
        colours = {std::max(colours.width, header.width), std::max(colours.height, header.height)};
    }
    const std::size_t texels = static_cast<std::size_t>(colours.width) * colours.height;
    if (texels > texels_left_) {
        return none;
    }
    texels_left_ -= texels;
    std::array<Picture, 2> pictures;
    try {
        std::ranges::transform(sources, pictures.begin(), [this](Index source) {
            return source == none ? Picture{1, 1, {255, 255, 255, 255}} : decode(images_[source]);
        });
    } catch (const Error&) {
        return none;
    }
    colours.rgba.resize(4 * texels);
    Picture finish = colours;
    parallel_for(texels, 65536, [&](std::size_t begin, std::size_t end) {
        for (std::size_t texel = begin; texel < end; ++texel) {
            const glm::vec4 diffuse = glossy.diffuse * linear_texel(pictures[0], colours, texel);
            const glm::vec4 specular = glossy.specular * linear_texel(pictures[1], colours, texel);
            const Metallic found = as_metallic(diffuse, specular);
            const glm::vec3& base = found.base_colour;
            put_texel(colours, texel,
                      {srgb_from_linear(base.x), srgb_from_linear(base.y), srgb_from_linear(base.z), diffuse.w});
            put_texel(finish, texel, {1, 1 - specular.w, found.metallic, 1});
        }
    });
    images_.push_back({name + "_base_colour.png", encode_png(colours)});
    images_.push_back({name + "_metallic_roughness.png", encode_png(finish)});
    return static_cast<Index>(images_.size() - 2);
}

bool GlossyConverter::convert(const Glossy& glossy, Material& material) {
    const bool has_diffuse = glossy.diffuse_texture.image != none;
    const bool has_specular = glossy.specular_texture.image != none;
    // Without metal, the base colour is a multiple of the diffuse one, and so can share its texture.
    const bool must_bake = has_specular || (has_diffuse && perceived_brightness(glossy.specular) > dielectric + 1e-3F);
    if (must_bake && mapped_alike(glossy.diffuse_texture, glossy.specular_texture)) {
        const auto factors = std::bit_cast<std::array<float, 8>>(std::array{glossy.diffuse, glossy.specular});
        const auto [known, is_new] =
            baked_.try_emplace({{glossy.diffuse_texture.image, glossy.specular_texture.image}, factors}, none);
        known->second = is_new ? bake(glossy, material.name.empty() ? "material" : material.name) : known->second;
        if (known->second != none) {
            material.metallic = material.roughness = 1;
            material.base_colour_texture = has_diffuse ? glossy.diffuse_texture : glossy.specular_texture;
            material.metallic_roughness_texture = material.base_colour_texture;
            material.base_colour_texture.image = known->second;
            material.metallic_roughness_texture.image = known->second + 1;
            return true;
        }
    }
    const Metallic found = as_metallic(glossy.diffuse, must_bake ? glm::vec3(dielectric) : glm::vec3(glossy.specular));
    material.base_colour = {found.base_colour, glossy.diffuse.w};
    material.metallic = found.metallic;
    material.roughness = has_specular ? Material{}.roughness : 1 - glossy.specular.w;
    material.base_colour_texture = glossy.diffuse_texture;
    return !must_bake;
}

} // namespace sinew::gltf
