#include "conversion.h"

#include <algorithm>
#include <cmath>

namespace assimp_plugin {
namespace {

template <typename Value>
Value property(const aiMaterial& material, const char* key, unsigned type, unsigned index, const Value& fallback) {
    Value value = fallback;
    return material.Get(key, type, index, value) == aiReturn_SUCCESS ? value : fallback;
}

float share(float value) {
    return value > 0 ? std::min(value, 1.0F) : 0;
}

bool has_texture(const aiMaterial& material, aiTextureType type) {
    return material.GetTextureCount(type) > 0;
}

SinewMaterial factors_of(const aiMaterial& m, const char* name) {
    // In the older formats, a texture takes the colour's place.
    const aiColor3D white(1, 1, 1);
    const aiColor3D colour =
        property(m, AI_MATKEY_BASE_COLOR,
                 has_texture(m, aiTextureType_DIFFUSE) ? white : property(m, AI_MATKEY_COLOR_DIFFUSE, white));
    const aiColor3D glow =
        has_texture(m, aiTextureType_EMISSIVE) ? white : property(m, AI_MATKEY_COLOR_EMISSIVE, aiColor3D());
    // Exporters disagree on which way transparency runs, and nobody means a material to be invisible.
    const float opacity = share(property(m, AI_MATKEY_OPACITY, 1.0F));
    const float alpha = opacity > 0 ? opacity : 1;
    // Blinn-Phong's exponent as GGX's roughness, after Walter and others, "Microfacet Models for Refraction" (2007).
    const float exponent = property(m, AI_MATKEY_SHININESS, 0.0F);
    const float roughness = exponent > 0 ? std::pow(2 / (exponent + 2), 0.25F) : 0.6F;
    const std::uint32_t mode =
        alpha < 1 ? SINEW_ALPHA_BLEND : (has_texture(m, aiTextureType_OPACITY) ? SINEW_ALPHA_MASK : SINEW_ALPHA_OPAQUE);
    return {sizeof(SinewMaterial),
            name,
            {share(colour.r), share(colour.g), share(colour.b), alpha},
            share(property(m, AI_MATKEY_METALLIC_FACTOR, 0.0F)),
            share(property(m, AI_MATKEY_ROUGHNESS_FACTOR, roughness)),
            {share(glow.r), share(glow.g), share(glow.b)},
            1,
            1,
            mode,
            0.5F,
            property(m, AI_MATKEY_TWOSIDED, 0) != 0,
            false};
}

/// Raw texels as a TGA file: uncompressed, 32 bits of blue, green, red and alpha, from the top left.
std::vector<std::uint8_t> tga_of(const aiTexture& texture) {
    std::vector<std::uint8_t> bytes{0,
                                    0,
                                    2,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    std::uint8_t(texture.mWidth),
                                    std::uint8_t(texture.mWidth >> 8U),
                                    std::uint8_t(texture.mHeight),
                                    std::uint8_t(texture.mHeight >> 8U),
                                    32,
                                    0x28};
    for (const aiTexel& texel : std::span(texture.pcData, std::size_t(texture.mWidth) * texture.mHeight)) {
        for (const std::uint8_t channel : {texel.b, texel.g, texel.r, texel.a}) {
            bytes.push_back(channel);
        }
    }
    return bytes;
}

void write_image(Conversion& conversion, const char* path) {
    const aiTexture* texture = conversion.scene.GetEmbeddedTexture(path);
    if (texture == nullptr) {
        conversion.out.write(Tag::image, SinewImage{sizeof(SinewImage), path});
    } else if (texture->mHeight == 0) {
        conversion.out.write(Tag::image, SinewImage{sizeof(SinewImage), texture->mFilename.C_Str(), texture->mWidth,
                                                    reinterpret_cast<const std::uint8_t*>(texture->pcData)});
    } else {
        const std::vector<std::uint8_t> bytes = tga_of(*texture);
        conversion.out.write(Tag::image,
                             SinewImage{sizeof(SinewImage), texture->mFilename.C_Str(), bytes.size(), bytes.data()});
    }
}

std::uint32_t wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal) {
        return SINEW_WRAP_CLAMP;
    }
    return mode == aiTextureMapMode_Mirror ? SINEW_WRAP_MIRROR : SINEW_WRAP_REPEAT;
}

} // namespace

void write_materials(Conversion& conversion) {
    std::map<std::string, SinewIndex> images;
    bool lost_textures = false;
    for (const aiMaterial* material : std::span(conversion.scene.mMaterials, conversion.scene.mNumMaterials)) {
        const aiString name = property(*material, AI_MATKEY_NAME, aiString());
        conversion.out.write(Tag::material, factors_of(*material, name.C_Str()));
        const aiTextureType colour =
            has_texture(*material, aiTextureType_BASE_COLOR) ? aiTextureType_BASE_COLOR : aiTextureType_DIFFUSE;
        // In fixed-function lighting, the texture also tints what a material emits.
        const bool tinted_glow = !has_texture(*material, aiTextureType_EMISSIVE) &&
                                 !property(*material, AI_MATKEY_COLOR_EMISSIVE, aiColor3D()).IsBlack();
        const std::pair<aiTextureType, std::uint32_t> slots[] = {
            {colour, SINEW_TEXTURE_BASE_COLOUR},
            {aiTextureType_NORMALS, SINEW_TEXTURE_NORMAL},
            {aiTextureType_LIGHTMAP, SINEW_TEXTURE_OCCLUSION},
            {tinted_glow ? colour : aiTextureType_EMISSIVE, SINEW_TEXTURE_EMISSIVE}};
        for (const auto& [type, slot] : slots) {
            aiString path;
            unsigned set = 0;
            aiTextureMapMode wrap[3] = {};
            if (material->GetTexture(type, 0, &path, nullptr, &set, nullptr, nullptr, wrap) != aiReturn_SUCCESS ||
                path.length == 0) {
                continue;
            }
            const auto [image, is_new] = images.try_emplace(path.C_Str(), static_cast<SinewIndex>(images.size()));
            if (is_new) {
                write_image(conversion, path.C_Str());
            }
            conversion.out.write(Tag::texture,
                                 SinewTexture{sizeof(SinewTexture),
                                              image->second,
                                              set == 1 ? 1U : 0U,
                                              {wrap_of(wrap[0]), wrap_of(wrap[1])},
                                              false,
                                              {0, 0},
                                              0,
                                              {1, 1}},
                                 slot);
        }
        lost_textures = lost_textures || material->GetTextureCount(colour) > 1;
        for (const aiTextureType type :
             {aiTextureType_SPECULAR, aiTextureType_AMBIENT, aiTextureType_HEIGHT, aiTextureType_SHININESS,
              aiTextureType_OPACITY, aiTextureType_DISPLACEMENT, aiTextureType_REFLECTION, aiTextureType_METALNESS,
              aiTextureType_DIFFUSE_ROUGHNESS}) {
            lost_textures = lost_textures || has_texture(*material, type);
        }
    }
    if (lost_textures) {
        conversion.out.warn("only one colour, normal, occlusion and emissive texture of each material is read");
    }
}

} // namespace assimp_plugin
