// A material starts as its file had it, if it had one. Factors are written anew, and the rest where it has changed.
#include "formats/gltf/export.h"
#include "platform/fail.h"

#include <algorithm>

namespace sinew::gltf {
namespace {

float unit_range(float value) {
    return std::clamp(value, 0.0F, 1.0F);
}

/// Removes an extension, and returns whether it was there.
bool remove_extension(nlohmann::json& owner, const char* name) {
    const bool removed = owner.contains("extensions") && owner["extensions"].erase(name) > 0;
    if (removed && owner["extensions"].empty()) {
        owner.erase("extensions");
    }
    return removed;
}

nlohmann::json texture_info(Export& file, const Texture& texture) {
    nlohmann::json info{{"index", file.carrier.add_texture(texture)}};
    if (texture.texcoord_set != 0) {
        info["texCoord"] = texture.texcoord_set;
    }
    if (texture.offset != glm::vec2(0.0F) || texture.rotation != 0 || texture.scale != glm::vec2(1.0F)) {
        info["extensions"]["KHR_texture_transform"] = {{"offset", components(texture.offset)},
                                                       {"rotation", texture.rotation},
                                                       {"scale", components(texture.scale)}};
    }
    return info;
}

class MaterialWriter {
public:
    MaterialWriter(Export& file, const Material& material)
        : file_(file), now_(material), out_(start_item(file, material)) {
        if (const Origin* origin = origin_of(material.kept)) {
            then_ = origin->materials[item_of(material.kept).number];
        }
    }

    nlohmann::json write() {
        if (!out_["pbrMetallicRoughness"].is_object()) {
            out_["pbrMetallicRoughness"] = nlohmann::json::object();
        }
        write_textures();
        write_factors();
        write_light();
        for (const char* key : {"alphaMode", "alphaCutoff", "doubleSided"}) {
            out_.erase(key);
        }
        if (now_.alpha_mode != AlphaMode::opaque) {
            out_["alphaMode"] = alpha_mode_names[static_cast<std::size_t>(now_.alpha_mode)];
        }
        if (now_.alpha_mode == AlphaMode::mask) {
            out_["alphaCutoff"] = std::max(now_.alpha_cutoff, 0.0F);
        }
        if (now_.double_sided) {
            out_["doubleSided"] = true;
        }
        const Material& then = then_.material;
        if ((now_.base_colour != then.base_colour || now_.metallic != then.metallic ||
             now_.roughness != then.roughness || has_changed(0) || has_changed(1)) &&
            remove_extension(out_, "KHR_materials_pbrSpecularGlossiness")) {
            warn(file_.warnings, WarningKind::left_out,
                 "KHR_materials_pbrSpecularGlossiness is left out of material \"{}\", which has been changed",
                 now_.name);
        }
        return std::move(out_);
    }

private:
    [[nodiscard]] bool has_changed(std::size_t slot) const {
        const Texture& now = now_.*material_textures[slot];
        Texture then = then_.material.*material_textures[slot];
        if (then.image == none) {
            return now.image != none;
        }
        then.image = file_.carrier.image_now(now_.kept, then.image);
        return now != then;
    }

    /// Whether the slot names a texture that the scene does not have. Its factors were then read as stand-ins, and the
    /// file's own stay unless they have been changed.
    [[nodiscard]] bool is_linked(std::size_t slot) const {
        const auto& [in_pbr, key] = slot_names[slot];
        return (now_.*material_textures[slot]).image == none &&
               (in_pbr ? out_.at("pbrMetallicRoughness") : out_).contains(key);
    }

    void write_factors() {
        nlohmann::json& pbr = out_["pbrMetallicRoughness"];
        const Material& then = then_.material;
        if (!is_linked(0) || now_.base_colour != then.base_colour) {
            pbr["baseColorFactor"] = components(glm::clamp(now_.base_colour, 0.0F, 1.0F));
        }
        if (!is_linked(1) || now_.metallic != then.metallic) {
            pbr["metallicFactor"] = unit_range(now_.metallic);
        }
        if (!is_linked(1) || now_.roughness != then.roughness) {
            pbr["roughnessFactor"] = unit_range(now_.roughness);
        }
    }

    void write_textures() {
        for (std::size_t slot = 0; slot < slot_names.size(); ++slot) {
            const auto& [in_pbr, key] = slot_names[slot];
            nlohmann::json& owner = in_pbr ? out_["pbrMetallicRoughness"] : out_;
            const Texture& texture = now_.*material_textures[slot];
            if (has_changed(slot) || (in_pbr && then_.converted) || (owner.contains(key) && !owner[key].is_object())) {
                owner.erase(key);
            }
            if (texture.image != none && !owner.contains(key)) {
                owner[key] = texture_info(file_, texture);
            }
        }
        if (out_.contains("normalTexture")) {
            out_["normalTexture"]["scale"] = now_.normal_scale;
        }
        if (out_.contains("occlusionTexture")) {
            out_["occlusionTexture"]["strength"] = unit_range(now_.occlusion_strength);
        }
    }

    /// What the material gives off, lets through, or takes no heed of.
    void write_light() {
        const float glow = std::max({now_.emissive.x, now_.emissive.y, now_.emissive.z});
        if (now_.emissive != then_.material.emissive || !(glow > 0 || is_linked(4))) {
            out_.erase("emissiveFactor");
        }
        if (now_.emissive != then_.material.emissive) {
            remove_extension(out_, "KHR_materials_emissive_strength");
            out_["emissiveFactor"] = components(glm::clamp(now_.emissive / std::max(glow, 1.0F), 0.0F, 1.0F));
            if (glow > 1 && !now_.unlit) {
                out_["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = glow;
            }
        }
        if (now_.transmission != then_.material.transmission) {
            out_["extensions"]["KHR_materials_transmission"]["transmissionFactor"] = unit_range(now_.transmission);
        }
        if (!now_.unlit) {
            remove_extension(out_, "KHR_materials_unlit");
        } else if (!then_.material.unlit) {
            out_["extensions"]["KHR_materials_unlit"] = nlohmann::json::object();
        }
    }

    Export& file_;
    const Material& now_;
    Origin::MaterialAsRead then_;
    nlohmann::json out_;
};

} // namespace

void write_materials(Export& file) {
    for (const Material& material : file.scene.materials) {
        nlohmann::json out = MaterialWriter(file, material).write();
        file.root["materials"].push_back(std::move(out));
    }
}

} // namespace sinew::gltf
