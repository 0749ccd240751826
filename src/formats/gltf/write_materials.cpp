#include "formats/gltf/export.h"

#include <algorithm>
#include <tuple>

namespace sinew::gltf {
namespace {

float unit_range(float value) {
    return std::clamp(value, 0.0F, 1.0F);
}

class MaterialWriter {
public:
    explicit MaterialWriter(Export& file) : file_(file) {}

    void write(const Material& material) {
        nlohmann::json out = nlohmann::json::object();
        nlohmann::json& pbr = out["pbrMetallicRoughness"];
        pbr["baseColorFactor"] = components(glm::clamp(material.base_colour, 0.0F, 1.0F));
        pbr["metallicFactor"] = unit_range(material.metallic);
        pbr["roughnessFactor"] = unit_range(material.roughness);
        put_texture(pbr, "baseColorTexture", material.base_colour_texture);
        put_texture(pbr, "metallicRoughnessTexture", material.metallic_roughness_texture);
        put_texture(out, "emissiveTexture", material.emissive_texture);
        if (put_texture(out, "normalTexture", material.normal_texture)) {
            out["normalTexture"]["scale"] = material.normal_scale;
        }
        if (put_texture(out, "occlusionTexture", material.occlusion_texture)) {
            out["occlusionTexture"]["strength"] = unit_range(material.occlusion_strength);
        }
        const float glow = std::max({material.emissive.x, material.emissive.y, material.emissive.z});
        if (glow > 0) {
            out["emissiveFactor"] = components(glm::clamp(material.emissive / std::max(glow, 1.0F), 0.0F, 1.0F));
        }
        if (glow > 1 && !material.unlit) {
            extension(out, "KHR_materials_emissive_strength")["emissiveStrength"] = glow;
        }
        if (material.unlit) {
            extension(out, "KHR_materials_unlit");
        }
        if (material.alpha_mode != AlphaMode::opaque) {
            out["alphaMode"] = alpha_mode_names[static_cast<std::size_t>(material.alpha_mode)];
        }
        if (material.alpha_mode == AlphaMode::mask) {
            out["alphaCutoff"] = std::max(material.alpha_cutoff, 0.0F);
        }
        if (material.double_sided) {
            out["doubleSided"] = true;
        }
        add_item(file_, "materials", material.name).update(out);
    }

private:
    using Sampler = std::tuple<Wrap, Wrap, bool>;

    nlohmann::json& extension(nlohmann::json& owner, const char* name) {
        file_.extensions.insert(name);
        return owner["extensions"][name] = nlohmann::json::object();
    }

    std::size_t sampler_number(const Texture& texture) {
        const auto [known, is_new] =
            samplers_.try_emplace({texture.wrap_u, texture.wrap_v, texture.nearest}, samplers_.size());
        if (is_new) {
            nlohmann::json& sampler = add_item(file_, "samplers");
            sampler["wrapS"] = wrap_numbers[static_cast<std::size_t>(texture.wrap_u)];
            sampler["wrapT"] = wrap_numbers[static_cast<std::size_t>(texture.wrap_v)];
            sampler["magFilter"] = texture.nearest ? nearest_filter : linear_filter;
            sampler["minFilter"] = trilinear_filter;
        }
        return known->second;
    }

    /// Returns whether there is a texture.
    bool put_texture(nlohmann::json& owner, const char* key, const Texture& texture) {
        if (texture.image == none) {
            return false;
        }
        const std::size_t sampler = sampler_number(texture);
        const auto [known, is_new] = textures_.try_emplace({texture.image, sampler}, textures_.size());
        if (is_new) {
            nlohmann::json& spec = add_item(file_, "textures");
            spec["source"] = texture.image;
            spec["sampler"] = sampler;
        }
        nlohmann::json& info = owner[key];
        info["index"] = known->second;
        if (texture.texcoord_set != 0) {
            info["texCoord"] = texture.texcoord_set;
        }
        if (texture.offset != glm::vec2(0.0F) || texture.rotation != 0 || texture.scale != glm::vec2(1.0F)) {
            nlohmann::json& transform = extension(info, "KHR_texture_transform");
            transform["offset"] = components(texture.offset);
            transform["rotation"] = texture.rotation;
            transform["scale"] = components(texture.scale);
        }
        return true;
    }

    Export& file_;
    std::map<Sampler, std::size_t> samplers_;
    std::map<std::pair<Index, std::size_t>, std::size_t> textures_; ///< By image and sampler.
};

} // namespace

void write_materials(Export& file) {
    MaterialWriter writer(file);
    for (const Material& material : file.scene.materials) {
        writer.write(material);
    }
}

} // namespace sinew::gltf
