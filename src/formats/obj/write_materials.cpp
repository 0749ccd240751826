// Materials as MTL: the PBR keys, and beside them Phong values for the programs that know no others.
#include "formats/channels.h"
#include "formats/obj/materials.h"
#include "formats/surface.h"
#include "formats/textures.h"
#include "platform/fail.h"

#include <algorithm>
#include <cmath>

namespace sinew::obj {
namespace {

/// Writes each image, or each channel of one that MTL wants alone, once.
class MapFiles {
public:
    static constexpr int whole = -1;

    MapFiles(const Scene& scene, const ModelOutput& model)
        : scene_(scene), model_(model), names_(image_file_names(scene, model.path)) {}

    const std::string& name(Index image, int channel) {
        static constexpr std::array<std::string_view, 4> channel_names{"occlusion", "roughness", "metallic", "alpha"};
        const auto [entry, is_new] = written_.try_emplace({image, channel}, names_[image]);
        if (is_new) {
            std::string& name = entry->second;
            if (channel != whole) { // The dot keeps it apart from the name of any whole image.
                name = fmt::format("{}.{}.png", name.substr(0, name.rfind('.')), channel_names[channel]);
            }
            const Image& source = scene_.images[image];
            name = model_.beside(name,
                                 channel == whole ? source.bytes : encode_png(unpack_channel(decode(source), channel)));
        }
        return entry->second;
    }

private:
    const Scene& scene_;
    const ModelOutput& model_;
    std::vector<std::string> names_;
    std::map<std::pair<Index, int>, std::string> written_;
};

void write_factors(text::Writer& out, const Material& material) {
    const auto write_colour = [&](std::string_view key, const glm::vec3& colour) {
        out << key << " " << colour.x << " " << colour.y << " " << colour.z << "\n";
    };
    constexpr float largest_exponent = 1000;
    write_colour("Kd", material.base_colour);
    write_colour("Ks", glm::mix(glm::vec3(0.25F), glm::vec3(material.base_colour), material.metallic));
    write_colour("Ke", material.emissive);
    out << "Ns " << std::round(std::min(2 / std::pow(std::max(material.roughness, 0.1F), 4.0F) - 2, largest_exponent));
    out << "\nPr " << material.roughness << "\nPm " << material.metallic;
    out << "\nd " << (material.alpha_mode == AlphaMode::blend ? material.base_colour.w : 1.0F);
    out << "\nillum " << (material.unlit ? "0\n" : "2\n");
}

void write_maps(text::Writer& out, const Material& material, MapFiles& files) {
    const auto write_map = [&](std::string_view key, const Texture& texture, int channel) {
        if (texture.image != none) {
            const bool clamp = texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::clamp;
            out << key << (clamp ? " -clamp on " : " ") << files.name(texture.image, channel) << "\n";
        }
    };
    const Texture unused;
    write_map("map_Kd", material.base_colour_texture, MapFiles::whole);
    write_map("map_d", material.alpha_mode != AlphaMode::opaque ? material.base_colour_texture : unused, alpha_channel);
    write_map("map_Ke", material.emissive != glm::vec3(0.0F) ? material.emissive_texture : unused, MapFiles::whole);
    write_map("map_ao", material.occlusion_texture, 0);
    write_map("map_Pr", material.roughness > 0 ? material.metallic_roughness_texture : unused, 1);
    write_map("map_Pm", material.metallic > 0 ? material.metallic_roughness_texture : unused, 2);
    for (const std::string_view key : {"norm", "map_Bump"}) { // Blender reads a normal map only from the second.
        write_map(fmt::format("{} -bm {}", key, material.normal_scale), material.normal_texture, MapFiles::whole);
    }
}

/// Whether every texture is sampled at the coordinates that were baked, with a wrap that MTL has.
bool maps_fit(const Material& material, const Texture& leading) {
    return std::ranges::all_of(material_textures, [&](const auto slot) {
        const Texture& texture = material.*slot;
        return texture.image == none ||
               (texture.texcoord_set == leading.texcoord_set && texture.offset == leading.offset &&
                texture.rotation == leading.rotation && texture.scale == leading.scale &&
                texture.wrap_u == texture.wrap_v && texture.wrap_u != Wrap::mirror);
    });
}

} // namespace

void write_materials(const Scene& scene, std::span<const std::string> names, const ModelOutput& model,
                     text::Writer& out, Warnings& warnings) {
    MapFiles files(scene, model);
    for (Index i = 0; i < std::ssize(scene.materials); ++i) {
        const Material& material = scene.materials[i];
        out << "\nnewmtl " << names[i] << "\n";
        write_factors(out, material);
        write_maps(out, material, files);
        if (!maps_fit(material, leading_texture(scene, i))) {
            warn(warnings, WarningKind::approximated,
                 "{}: MTL cannot hold how the textures of material {} are placed or wrapped", to_utf8(model.path),
                 text::excerpt(material.name));
        }
    }
}

} // namespace sinew::obj
