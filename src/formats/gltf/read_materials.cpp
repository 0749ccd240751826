#include "formats/channels.h"
#include "formats/gltf/import.h"
#include "formats/gltf/specular_glossiness.h"
#include "formats/textures.h"
#include "platform/fail.h"
#include "scene/image_probe.h"
#include "scene/stand_ins.h"

#include <sinew/files.h>

#include <algorithm>

namespace sinew::gltf {
namespace {

Index read_image(Import& file, TextureLoader& loader, std::size_t number) {
    const Json spec = file.list(List::images)[number];
    const auto [uri, view, name] = spec.pick("uri", "bufferView", "name");
    const std::string place = fmt::format("{}: images[{}]", to_utf8(file.side_files.model()), number);
    std::optional<std::vector<std::uint8_t>> bytes = inline_data(uri);
    if (!bytes && uri) {
        const Index image = loader.load(uri.text(), place);
        if (image == none) {
            file.origin->links[number] = file.rest_of(spec, {"bufferView"});
        }
        return image;
    }
    if (!bytes && !view) {
        file.warn(spec, WarningKind::left_out, "an image with neither a URI nor a buffer view is left out");
        return none;
    }
    if (!bytes) {
        const Stretch content = file.buffers.view(view);
        file.buffers.reserve(spec, static_cast<double>(content.size));
        bytes = file.buffers.copy(content);
    }
    return loader.embed({std::string(name.text()), std::move(*bytes)}, place);
}

/// All of them, since an extension may use those that no material does.
void read_images(Import& file) {
    TextureLoader loader(file.scene, file.side_files, file.side_files.model(), ImageTypes::gltf);
    for (std::size_t number = 0; number < file.list(List::images).size(); ++number) {
        const Index index = file.origin->scene_images.emplace_back(read_image(file, loader, number));
        if (index != none && !file.scene.images[index].kept.file) {
            // An image from a side file goes by that file's name, so its own is kept.
            Image& image = file.scene.images[index];
            const std::string rest = file.rest_of(file.list(List::images)[number], {"uri", "bufferView", "mimeType"});
            image.kept = file.keep(List::images, number, rest, image.name);
        }
    }
}

Wrap read_wrap(const Json& number) {
    const auto found = std::ranges::find(wrap_numbers, number.count(wrap_numbers[0]));
    return found == wrap_numbers.end() ? Wrap::repeat : static_cast<Wrap>(found - wrap_numbers.begin());
}

/// Of a texture's own image and those in its extensions, the first that can be drawn, or else the first.
Index image_to_draw(const Import& file, const Json& texture) {
    std::vector<Json> sources{texture["source"]};
    for (const auto& [name, extension] : texture["extensions"].members()) {
        sources.push_back(extension.is_object() && extension["source"].is_number() ? extension["source"] : Json());
    }
    Index best = none;
    for (const Json& source : sources) {
        const Index image = source ? file.origin->scene_images[source.index(file.list(List::images).json())] : none;
        if (image != none && !image_type(file.scene.images[image].bytes).opaque) {
            return image;
        }
        best = best == none ? image : best;
    }
    return best;
}

Texture read_texture(Import& file, const Json& info) {
    if (!info) {
        return {};
    }
    const Json spec = file.list(List::textures)[info["index"]];
    Texture out{.image = image_to_draw(file, spec)};
    if (const Json reference = spec["sampler"]) {
        const Json sampler = file.list(List::samplers)[reference];
        out.wrap_u = read_wrap(sampler["wrapS"]);
        out.wrap_v = read_wrap(sampler["wrapT"]);
        out.nearest = sampler["magFilter"].count(0) == nearest_filter;
    }
    const Json transform = info["extensions"]["KHR_texture_transform"];
    transform["offset"].numbers({&out.offset.x, 2});
    transform["scale"].numbers({&out.scale.x, 2});
    out.rotation = transform["rotation"].number(0);
    const std::size_t set = transform["texCoord"].count(info["texCoord"].count(0));
    if (set > 1) {
        file.warn(info, WarningKind::approximated, "a texture on coordinates past TEXCOORD_1 is kept, but not drawn");
        return {};
    }
    out.texcoord_set = static_cast<int>(set);
    return out.image == none ? Texture{} : out;
}

/// Whether `info` names a texture whose every image is lost.
bool is_lost(const Import& file, const Json& info) {
    return info && image_to_draw(file, file.list(List::textures)[info["index"]]) == none;
}

/// A factor without a hue was meant to go unseen behind its texture.
void stand_in_for_colours(Material& material) {
    if (glm::vec3(material.base_colour) == glm::vec3(material.base_colour.r)) {
        material.base_colour = {glm::vec3(neutral_grey), material.base_colour.a};
    }
}

void read_metallic(Import& file, const Json& pbr, Material& material) {
    pbr["baseColorFactor"].numbers({&material.base_colour.x, 4});
    material.metallic = pbr["metallicFactor"].number(1);
    material.roughness = pbr["roughnessFactor"].number(1);
    material.base_colour_texture = read_texture(file, pbr["baseColorTexture"]);
    material.metallic_roughness_texture = read_texture(file, pbr["metallicRoughnessTexture"]);
    if (is_lost(file, pbr["baseColorTexture"])) {
        stand_in_for_colours(material);
    }
    if (is_lost(file, pbr["metallicRoughnessTexture"])) {
        stand_in_for(material, &Material::metallic_roughness_texture);
    }
}

void read_glossy(Import& file, const Json& spec, GlossyConverter& converter, Material& material) {
    Glossy glossy{.diffuse_texture = read_texture(file, spec["diffuseTexture"]),
                  .specular_texture = read_texture(file, spec["specularGlossinessTexture"])};
    spec["diffuseFactor"].numbers({&glossy.diffuse.x, 4});
    spec["specularFactor"].numbers({&glossy.specular.x, 3});
    glossy.specular.w = spec["glossinessFactor"].number(1);
    if (spec["specularGlossinessTexture"] && glossy.specular_texture.image == none) {
        glossy.specular = {0, 0, 0, 1 - Material{}.roughness}; // The factors alone would most often make a mirror.
    }
    glossy.diffuse = glm::clamp(glossy.diffuse, 0.0F, 1.0F);
    glossy.specular = glm::clamp(glossy.specular, 0.0F, 1.0F);
    if (!converter.convert(glossy, material)) {
        file.warn(spec, WarningKind::approximated, "its textures cannot be converted, so it is drawn as no metal");
    }
    if (is_lost(file, spec["diffuseTexture"])) {
        material.base_colour_texture = {};
        stand_in_for_colours(material);
    }
}

Origin::MaterialAsRead read_material(Import& file, const Json& spec, GlossyConverter& converter) {
    Material material{.name = std::string(spec["name"].text())};
    const auto [extensions, pbr] = spec.pick("extensions", "pbrMetallicRoughness");
    const Json glossy = extensions["KHR_materials_pbrSpecularGlossiness"];
    // A file that has both textures for older readers has been converted already.
    const bool has_both = pbr["baseColorTexture"] && pbr["metallicRoughnessTexture"];
    const bool converted = glossy && !has_both;
    if (converted) {
        read_glossy(file, glossy, converter, material);
    } else {
        read_metallic(file, pbr, material);
    }
    material.normal_texture = read_texture(file, spec["normalTexture"]);
    material.normal_scale = spec["normalTexture"]["scale"].number(1);
    material.occlusion_texture = read_texture(file, spec["occlusionTexture"]);
    material.occlusion_strength = spec["occlusionTexture"]["strength"].number(1);
    material.emissive_texture = read_texture(file, spec["emissiveTexture"]);
    spec["emissiveFactor"].numbers({&material.emissive.x, 3});
    material.emissive *= extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number(1);
    if (is_lost(file, spec["emissiveTexture"])) {
        stand_in_for(material, &Material::emissive_texture);
    }
    if (const auto mode = std::ranges::find(alpha_mode_names, spec["alphaMode"].text());
        mode != alpha_mode_names.end()) {
        material.alpha_mode = static_cast<AlphaMode>(mode - alpha_mode_names.begin());
    }
    material.alpha_cutoff = spec["alphaCutoff"].number(0.5F);
    material.double_sided = spec["doubleSided"].boolean(false);
    material.unlit = static_cast<bool>(extensions["KHR_materials_unlit"]);
    // A texture there often picks out small parts, such as spectacles, and the factor alone would make a ghost of all.
    const Json glass = extensions["KHR_materials_transmission"];
    material.transmission = glass["transmissionTexture"] ? 0 : glass["transmissionFactor"].number(0);
    return {material, converted};
}

} // namespace

void read_materials(Import& file) {
    read_images(file);
    GlossyConverter converter(file.scene.images);
    for (std::size_t number = 0; number < file.list(List::materials).size(); ++number) {
        const Json spec = file.list(List::materials)[number];
        file.origin->materials.push_back(read_material(file, spec, converter));
        Material& material = file.scene.materials.emplace_back(file.origin->materials.back().material);
        material.kept = file.keep(List::materials, number, file.rest_of(spec, {"name"}), material.name);
    }
    // Those that the converter made count as further images of the file.
    for (Index index = 0; index < std::ssize(file.scene.images); ++index) {
        if (Kept& kept = file.scene.images[index].kept; !kept.file) {
            kept = file.keep(List::images, file.origin->scene_images.size(), "");
            file.origin->scene_images.push_back(index);
        }
    }
}

} // namespace sinew::gltf
