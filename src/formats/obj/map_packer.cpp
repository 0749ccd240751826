#include "formats/obj/map_packer.h"

#include "formats/channels.h"
#include "platform/fail.h"
#include "scene/image_probe.h"

#include <algorithm>

namespace sinew::obj {

void MapPacker::add_textures(const MtlMaterial& source, Material& material) {
    material.emissive_texture = texture(source.emissive_map);
    material.occlusion_texture = texture(source.occlusion_map);
    add_base_colour(source, material);
    add_normals(source, material);
    add_metallic_roughness(source, material);
}

Texture MapPacker::texture(const MtlMap& map) {
    const Index image = map.file.empty() ? none : loader_.load(map.file, map.place);
    if (image == none) {
        return {};
    }
    const Wrap wrap = map.clamp ? Wrap::clamp : Wrap::repeat;
    const glm::vec2 scale = map.scale == glm::vec2(0.0F) ? glm::vec2(1.0F) : map.scale;
    return {.image = image,
            .wrap_u = wrap,
            .wrap_v = wrap,
            .offset = {map.offset.x, 1 - scale.y - map.offset.y},
            .scale = scale};
}

/// Empty for no image.
Picture MapPacker::picture(Index image) const {
    return image == none ? Picture() : decode(scene_.images[image]);
}

Index MapPacker::add_image(Index source, std::string_view suffix, const Picture& pixels) {
    const std::string& name = scene_.images[source].name;
    Image image{fmt::format("{}_{}.png", name.substr(0, name.rfind('.')), suffix), encode_png(pixels)};
    scene_.images.push_back(std::move(image));
    return static_cast<Index>(scene_.images.size() - 1);
}

/// No image, and a warning, where a picture does not decode.
MapPacker::Packed MapPacker::once(const Key& key, const MtlMap& map, const std::function<Packed()>& pack) {
    const auto [entry, is_new] = packed_.try_emplace(key);
    try {
        entry->second = is_new ? pack() : entry->second;
    } catch (const Error& error) {
        warn(scene_.warnings, WarningKind::left_out, "{}: {}; drawing the material without it", map.place,
             error.what());
    }
    return entry->second;
}

MapPacker::Packed MapPacker::pack_base_colour(Index colour, Index opacity, std::optional<int> channel) {
    if (opacity == none && probe_image(scene_.images[colour].bytes).channels % 2 == 1) {
        return {colour};
    }
    Picture pixels = picture(colour);
    const AlphaMode own = alpha_use(pixels);
    if (opacity == none || (opacity == colour && channel.value_or(alpha_channel) == alpha_channel)) {
        return {colour, own};
    }
    const Picture mask = picture(opacity);
    if (!channel && alpha_use(mask) != AlphaMode::opaque) {
        channel = alpha_channel;
    }
    pack_channel(pixels, alpha_channel, mask, channel);
    return {add_image(colour != none ? colour : opacity, "alpha", pixels), alpha_use(pixels)};
}

void MapPacker::add_base_colour(const MtlMaterial& source, Material& material) {
    const bool ambient_only = source.diffuse_map.file.empty();
    const MtlMap& map = ambient_only ? source.ambient_map : source.diffuse_map;
    if (!source.ambient_map.file.empty() && source.ambient_map.file != map.file) {
        warn(scene_.warnings, WarningKind::left_out, "{}: leaving out the ambient map", source.ambient_map.place);
    }
    const Texture colour = texture(map);
    const Texture opacity = texture(source.dissolve_map);
    if (colour.image == none && !map.file.empty() && glm::vec3(material.base_colour) == glm::vec3(0.0F)) {
        material.base_colour = neutral_grey;
    }
    if (colour.image == none && opacity.image == none) {
        return;
    }
    const std::optional<int> channel = source.dissolve_map.channel;
    const Packed packed = once({Recipe::base_colour, colour.image, {}, opacity.image, channel},
                               colour.image != none ? map : source.dissolve_map,
                               [&] { return pack_base_colour(colour.image, opacity.image, channel); });
    material.base_colour_texture = colour.image != none ? colour : opacity;
    material.base_colour_texture.image = packed.image;
    // Without map_d, alpha that is no cut-out often holds something else, such as gloss.
    if (opacity.image != none || (packed.alpha == AlphaMode::mask && !source.roughness)) {
        material.alpha_mode = packed.alpha;
    }
    // Most tools mean the map to replace Kd, and write some grey or black there. A hue is meant as a tint, and so
    // is a grey among PBR keys.
    const glm::vec3 tint = material.base_colour;
    if (colour.image != none && tint == glm::vec3(tint.x) && (tint.x == 0 || !source.roughness)) {
        material.base_colour = glm::vec4(1.0F);
    }
}

void MapPacker::add_normals(const MtlMaterial& source, Material& material) {
    const bool is_bump = source.normal_map.file.empty();
    const MtlMap& map = is_bump ? source.bump_map : source.normal_map;
    material.normal_texture = texture(map);
    Index& image = material.normal_texture.image;
    if (is_bump && image != none) {
        image = once({Recipe::normals, image, {}, none, {}}, map, [&] {
                    const Picture pixels = picture(image);
                    return Packed{holds_normals(pixels) ? image
                                                        : add_image(image, "normals", normals_from_heights(pixels))};
                }).image;
    }
    material.normal_scale = image != none ? map.bump_multiplier : 1;
}

void MapPacker::add_metallic_roughness(const MtlMaterial& source, Material& material) {
    const Texture rough = texture(source.roughness_map);
    const Texture metal = texture(source.metallic_map);
    if (rough.image == none && metal.image == none) {
        return;
    }
    const auto pack = [&] {
        Picture pixels;
        if (rough.image != none) {
            pack_channel(pixels, 1, picture(rough.image), source.roughness_map.channel);
        }
        if (metal.image != none) {
            pack_channel(pixels, 2, picture(metal.image), source.metallic_map.channel);
        }
        return Packed{add_image(std::max(rough.image, metal.image), "packed", pixels)};
    };
    const Key key{Recipe::metallic_roughness, rough.image, source.roughness_map.channel, metal.image,
                  source.metallic_map.channel};
    const Index image = once(key, rough.image != none ? source.roughness_map : source.metallic_map, pack).image;
    if (image != none) {
        material.metallic_roughness_texture = rough.image != none ? rough : metal;
        material.metallic_roughness_texture.image = image;
        material.roughness = rough.image != none && source.roughness.value_or(0) <= 0 ? 1 : material.roughness;
        material.metallic = metal.image != none && material.metallic <= 0 ? 1 : material.metallic;
    }
}

} // namespace sinew::obj
