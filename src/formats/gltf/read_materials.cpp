#include "formats/gltf/import.h"
#include "formats/textures.h"
#include "platform/fail.h"

#include <sinew/files.h>

#include <algorithm>

namespace sinew::gltf {
namespace {

Wrap read_wrap(const Json& number) {
    const auto* found = std::ranges::find(wrap_numbers, number.count(wrap_numbers[0]));
    return found == wrap_numbers.end() ? Wrap::repeat : static_cast<Wrap>(found - wrap_numbers.begin());
}

class MaterialReader {
public:
    explicit MaterialReader(Import& file)
        : file_(file), loader_(file.scene, file.side_files, file.side_files.model()) {}

    Material read(const Json& spec) {
        Material material{.name = std::string(spec["name"].text())};
        const Json extensions = spec["extensions"];
        if (const Json glossy = extensions["KHR_materials_pbrSpecularGlossiness"]) {
            file_.warn(glossy, "specular-glossiness is approximated by metallic-roughness");
            glossy["diffuseFactor"].numbers({&material.base_colour.x, 4});
            material.roughness =
                glossy["specularGlossinessTexture"] ? Material{}.roughness : 1 - glossy["glossinessFactor"].number(1);
            material.base_colour_texture = texture(glossy["diffuseTexture"]);
        } else {
            const Json pbr = spec["pbrMetallicRoughness"];
            pbr["baseColorFactor"].numbers({&material.base_colour.x, 4});
            material.metallic = pbr["metallicFactor"].number(1);
            material.roughness = pbr["roughnessFactor"].number(1);
            material.base_colour_texture = texture(pbr["baseColorTexture"]);
            material.metallic_roughness_texture = texture(pbr["metallicRoughnessTexture"]);
        }
        material.normal_texture = texture(spec["normalTexture"]);
        material.normal_scale = spec["normalTexture"]["scale"].number(1);
        material.occlusion_texture = texture(spec["occlusionTexture"]);
        material.occlusion_strength = spec["occlusionTexture"]["strength"].number(1);
        material.emissive_texture = texture(spec["emissiveTexture"]);
        spec["emissiveFactor"].numbers({&material.emissive.x, 3});
        material.emissive *= extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number(1);
        if (const auto* mode = std::ranges::find(alpha_mode_names, spec["alphaMode"].text());
            mode != alpha_mode_names.end()) {
            material.alpha_mode = static_cast<AlphaMode>(mode - alpha_mode_names.begin());
        }
        material.alpha_cutoff = spec["alphaCutoff"].number(0.5F);
        material.double_sided = spec["doubleSided"].boolean(false);
        material.unlit = static_cast<bool>(extensions["KHR_materials_unlit"]);
        return material;
    }

private:
    Texture texture(const Json& info) {
        if (!info) {
            return {};
        }
        const Json& root = file_.root;
        const Json spec = root["textures"].at(info["index"].index(root["textures"]));
        Texture out{.image = image(spec["source"].optional_index(root["images"]))};
        if (const Json reference = spec["sampler"]) {
            const Json sampler = root["samplers"].at(reference.index(root["samplers"]));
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
            file_.warn(info, "a texture on coordinates past TEXCOORD_1 is left out");
            return {};
        }
        out.texcoord_set = static_cast<int>(set);
        return out.image == none ? Texture{} : out;
    }

    Index image(Index source) {
        const auto [known, is_new] = images_.try_emplace(source, none);
        if (source == none || !is_new) {
            return known->second;
        }
        const Json spec = file_.root["images"].at(source);
        const std::string place = fmt::format("{}: images[{}]", to_utf8(file_.side_files.model()), source);
        std::optional<std::vector<std::uint8_t>> bytes = inline_data(spec["uri"]);
        if (!bytes && spec["uri"]) {
            return known->second = loader_.load(spec["uri"].text(), place);
        }
        if (!bytes) {
            const Bytes view = file_.buffers.view(spec["bufferView"]);
            file_.buffers.reserve(spec, static_cast<double>(view.size()));
            bytes.emplace(view.begin(), view.end());
        }
        return known->second = loader_.embed({std::string(spec["name"].text()), std::move(*bytes)}, place);
    }

    Import& file_;
    TextureLoader loader_;
    std::map<Index, Index> images_; ///< For each of the file's images that was asked for, the scene's.
};

} // namespace

void read_materials(Import& file) {
    MaterialReader reader(file);
    for (const Json& spec : file.root["materials"].items()) {
        file.scene.materials.push_back(reader.read(spec));
    }
}

} // namespace sinew::gltf
