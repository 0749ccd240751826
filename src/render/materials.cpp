#include "render/materials.h"

#include "platform/fail.h"
#include "platform/parallel.h"
#include "render/mipmaps.h"
#include "scene/stand_ins.h"

#include <algorithm>
#include <cmath>

namespace sinew::drawing {
namespace {

bool holds_colour(std::size_t texture_slot) {
    return texture_slot == slot::base || texture_slot == slot::emissive;
}

std::unique_ptr<GpuTexture> upload(Device& device, std::span<const Picture> mipmaps, bool srgb) {
    while (std::max(mipmaps.front().width, mipmaps.front().height) > largest_side) {
        mipmaps = mipmaps.subspan(1);
    }
    std::vector<const void*> levels;
    for (const Picture& level : mipmaps) {
        levels.push_back(level.rgba.data());
    }
    return device.create({srgb ? PixelFormat::srgba8 : PixelFormat::rgba8, mipmaps[0].width, mipmaps[0].height},
                         levels);
}

std::array<glm::vec4, 2> transform_rows(const Texture& texture, int set) {
    const float cosine = std::cos(texture.rotation);
    const float sine = std::sin(texture.rotation);
    return {glm::vec4(cosine * texture.scale.x, sine * texture.scale.y, texture.offset.x, set),
            glm::vec4(-sine * texture.scale.x, cosine * texture.scale.y, texture.offset.y, 0)};
}

std::vector<std::pair<Index, bool>> image_uses(const Scene& scene) {
    std::vector<std::pair<Index, bool>> uses;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            for (std::size_t i = 0; primitive.material != none && i < material_textures.size(); ++i) {
                const Texture& texture = scene.materials[primitive.material].*material_textures[i];
                if (texture.image != none && texcoord_set_for(texture, primitive) >= 0) {
                    uses.emplace_back(texture.image, holds_colour(i));
                }
            }
        }
    }
    std::sort(uses.begin(), uses.end());
    uses.erase(std::unique(uses.begin(), uses.end()), uses.end());
    return uses;
}

ImageKey key_of(const Scene& scene, const std::pair<Index, bool>& use) {
    const std::vector<std::uint8_t>& bytes = scene.images[use.first].bytes;
    return {bytes.size(), std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()}),
            use.second};
}

} // namespace

Mipmaps decode_ahead(const Scene& scene) {
    constexpr std::size_t most_bytes = std::size_t{1} << 29U;
    Mipmaps decoded;
    std::size_t bytes = 0;
    for (const std::pair<Index, bool>& use : image_uses(scene)) {
        try {
            std::vector<Picture> levels = make_mipmaps(decode(scene.images[use.first]), use.second);
            bytes += levels[0].rgba.size();
            decoded[key_of(scene, use)] = std::move(levels);
        } catch (const Error&) { // `Materials` warns of it.
        }
        if (bytes > most_bytes) {
            break;
        }
    }
    return decoded;
}

std::vector<Materials::ImageUse> Materials::take_from(TextureStock& stock, Device& device, const Scene& scene) {
    std::vector<ImageUse> missing;
    for (const ImageUse& use : image_uses(scene)) {
        const ImageKey& key = keys_[use] = key_of(scene, use);
        if (stock.uploaded.contains(key)) {
            textures_[use] = stock.uploaded[key];
        } else if (stock.decoded != nullptr && stock.decoded->contains(key)) {
            textures_[use] = upload(device, stock.decoded->at(key), use.second);
        } else {
            missing.push_back(use);
        }
    }
    stock = {};
    return missing;
}

int texcoord_set_for(const Texture& texture, const Primitive& primitive) {
    for (const int set : {texture.texcoord_set, 1 - texture.texcoord_set}) {
        if (!primitive.texcoords[set].empty()) {
            return set;
        }
    }
    return -1;
}

Materials::Materials(Device& device, const Scene& scene, TextureStock& stock, Warnings& warnings)
    : materials_(scene.materials) {
    const std::vector<ImageUse> uses = take_from(stock, device, scene);
    // One image for each core at a time, which bounds the memory that decoded pixels take.
    for (std::size_t first = 0; first < uses.size(); first += thread_count()) {
        const std::size_t count = std::min(thread_count(), uses.size() - first);
        std::vector<std::vector<Picture>> mipmaps(count);
        std::vector<std::string> faults(count);
        parallel_for(count, 1, [&](std::size_t i, std::size_t /*end*/) {
            try {
                mipmaps[i] = make_mipmaps(decode(scene.images[uses[first + i].first]), uses[first + i].second);
            } catch (const Error& error) {
                faults[i] = error.what();
            }
        });
        for (std::size_t i = 0; i < count; ++i) {
            if (faults[i].empty()) {
                textures_[uses[first + i]] = upload(device, mipmaps[i], uses[first + i].second);
            } else {
                warn(warnings, WarningKind::left_out, "{}; drawing without it", faults[i]);
            }
        }
    }
    for (const auto& [use, texture] : textures_) {
        stock.uploaded[keys_[use]] = texture;
    }
    for (Material& material : materials_) {
        for (std::size_t i = 0; i < material_textures.size(); ++i) {
            const ImageUse use{(material.*material_textures[i]).image, holds_colour(i)};
            if (std::ranges::binary_search(uses, use) && !textures_.contains(use)) {
                stand_in_for(material, material_textures[i]);
            }
        }
    }
    const Picture white{1, 1, {255, 255, 255, 255}};
    white_ = {upload(device, {&white, 1}, false), upload(device, {&white, 1}, true)};
}

const Material& material_of(const Primitive& primitive, std::span<const Material> materials) {
    static const Material clay{.base_colour = {0.58F, 0.52F, 0.46F, 1}, .roughness = 0.5F, .double_sided = true};
    static const Material vertex_painted{.double_sided = true};
    if (primitive.material != none) {
        return materials[primitive.material];
    }
    return primitive.colours.empty() ? clay : vertex_painted;
}

const Material& Materials::of(const Primitive& primitive) const {
    return material_of(primitive, materials_);
}

void Materials::apply(const Material& material, const Primitive& primitive, Draw& draw) const {
    DrawConstants& constants = draw.constants;
    constants.base_colour = material.base_colour;
    constants.emissive = {material.emissive, 0};
    constants.metallic = std::clamp(material.metallic, 0.0F, 1.0F);
    constants.roughness = std::clamp(material.roughness, 0.0F, 1.0F);
    constants.normal_scale = material.normal_scale;
    constants.occlusion_strength = material.occlusion_strength;

    const bool lit = !material.unlit && !primitive.normals.empty();
    const bool all_metal = material.metallic >= 1 && material.metallic_roughness_texture.image == none;
    constants.transmission = lit && !all_metal ? std::clamp(material.transmission, 0.0F, 1.0F) : 0;
    const bool bumped = lit && (draw.program & feature::strokes) == 0 && !primitive.tangents.empty();
    const Program surface = lit ? feature::surface_maps : 0;
    const std::array<Program, 5> features{feature::base_map, surface, bumped ? feature::normal_map : 0, surface,
                                          surface};
    draw.program |= lit ? feature::lit : 0;
    for (std::size_t i = 0; i < material_textures.size(); ++i) {
        const Texture& texture = material.*material_textures[i];
        const int set = texcoord_set_for(texture, primitive);
        const auto found = textures_.find({texture.image, holds_colour(i)});
        if (found == textures_.end() || set < 0) {
            draw.textures[i] = {white_[holds_colour(i) ? 1 : 0].get(), {}};
            continue;
        }
        draw.program |= features[i];
        draw.textures[i] = {found->second.get(),
                            {texture.nearest ? Filter::blocky : Filter::mipmapped, texture.wrap_u, texture.wrap_v}};
        constants.texture_transforms[i] = transform_rows(texture, set);
    }
}

} // namespace sinew::drawing
