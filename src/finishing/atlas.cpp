// Each material gets a tile, which shows the rectangle of texture coordinates that its triangles use.
#include "finishing/atlas.h"

#include "finishing/hierarchy.h"
#include "finishing/steps.h"
#include "finishing/texture_sampler.h"
#include "finishing/tuning.h"
#include "geometry/adjacency.h"
#include "platform/fail.h"
#include "platform/parallel.h"
#include "scene/geometry.h"
#include "scene/image_probe.h"
#include "scene/kept_file.h"

namespace sinew::finishing {
namespace {

struct Tile {
    Material material{};
    std::vector<Primitive*> primitives{};
    int set = 0;            ///< Of texture coordinates.
    glm::vec2 low{0.0F};    ///< The rectangle of those that it shows.
    glm::vec2 extent{0.0F}; ///< 0 for a material without textures.
    glm::vec2 texels{1.0F}; ///< That the rectangle spans in its finest texture.
    glm::vec2 wanted{1.0F}; ///< Pixels.
    glm::ivec2 size{1};
    glm::ivec2 corner{0}; ///< In the atlas, of its gutter.

    /// With the gutter, in whole blocks of texture compression.
    [[nodiscard]] glm::ivec2 cell() const { return (size + 2 * tuning::atlas::gutter + 3) / 4 * 4; }
};

std::vector<const Texture*> textures_in(const Material& material) {
    std::vector<const Texture*> textures;
    for (const auto slot : material_textures) {
        if ((material.*slot).image != none) {
            textures.push_back(&(material.*slot));
        }
    }
    return textures;
}

bool look_the_same(const Material& a, const Material& b) {
    const auto factors = [](const Material& m) {
        return std::tie(m.base_colour, m.metallic, m.roughness, m.emissive, m.normal_scale, m.occlusion_strength,
                        m.alpha_mode, m.alpha_cutoff, m.double_sided, m.unlit, m.transmission);
    };
    return factors(a) == factors(b) &&
           std::ranges::all_of(material_textures, [&](auto slot) { return a.*slot == b.*slot; });
}

std::vector<Tile> tiles_of(const Scene& scene, std::span<Primitive> primitives) {
    std::vector<Tile> tiles;
    for (Primitive& primitive : primitives) {
        const Material material = primitive.material == none ? Material() : scene.materials[primitive.material];
        auto tile =
            std::ranges::find_if(tiles, [&](const Tile& each) { return look_the_same(each.material, material); });
        if (tile == tiles.end()) {
            const std::vector<const Texture*> textures = textures_in(material);
            tile = tiles.insert(tile, {.material = material, .set = textures.empty() ? 0 : textures[0]->texcoord_set});
        } else {
            primitive.material = tile->primitives[0]->material;
        }
        tile->primitives.push_back(&primitive);
    }
    return tiles;
}

glm::vec2 texcoord_of(const Primitive& primitive, int set, std::uint32_t vertex) {
    return primitive.texcoords[set].empty() ? glm::vec2(0) : primitive.texcoords[set][vertex];
}

/// Of what shows of a blended material, the share that is see-through, at points spread over its triangles.
float translucent_share(const Scene& scene, const Tile& tile) {
    constexpr std::size_t points = 4096;
    Pictures pictures(scene);
    const TextureSampler base(pictures, tile.material.base_colour_texture, true);
    float shown = 0;
    float translucent = 0;
    for (const Primitive* primitive : tile.primitives) {
        const std::size_t triangles = primitive->topology == Topology::triangles ? primitive->indices.size() / 3 : 0;
        for (std::size_t i = 0; triangles > 0 && i < points; ++i) {
            const std::uint32_t* corners = &primitive->indices[3 * (i * triangles / points)];
            const float out = std::sqrt(spread(i));
            const float side = std::fmod(static_cast<float>(i) * std::numbers::sqrt2_v<float>, 1.0F);
            const glm::vec3 shares(1 - out, out * (1 - side), out * side);
            glm::vec2 texcoord(0);
            float alpha = 0;
            for (int k = 0; k < 3; ++k) {
                texcoord += shares[k] * texcoord_of(*primitive, tile.set, corners[k]);
                alpha += shares[k] * (primitive->colours.empty() ? 1.0F : primitive->colours[corners[k]].a);
            }
            alpha *= tile.material.base_colour.a * base(texcoord).a;
            shown += alpha > tuning::atlas::clear ? 1.0F : 0.0F;
            translucent += alpha > tuning::atlas::clear && alpha < 1 - tuning::atlas::clear ? 1.0F : 0.0F;
        }
    }
    return shown > 0 ? translucent / shown : 1.0F;
}

/// As a toon outline is, which would hide the body if its back faces were drawn.
bool is_inside_out(const Primitive* primitive) {
    Bounds box;
    std::ranges::for_each(primitive->positions, [&](const glm::vec3& point) { box.add(point); });
    float volume = 0;
    float most = 0;
    for (std::size_t i = 0; primitive->topology == Topology::triangles && i < primitive->indices.size(); i += 3) {
        const auto at = [&](std::size_t k) { return primitive->positions[primitive->indices[i + k]] - box.centre(); };
        const float part = glm::dot(at(0), glm::cross(at(1), at(2)));
        volume += part;
        most += std::abs(part);
    }
    return volume < -tuning::atlas::inside_out * most;
}

/// Why no atlas can serve it, or nothing.
std::string_view obstacle_to(const Scene& scene, const Tile& tile, bool among_double_sided) {
    for (const Texture* texture : textures_in(tile.material)) {
        if (probe_image(scene.images[texture->image].bytes).width == 0) {
            return "one of its images cannot be decoded";
        }
        if (texture->texcoord_set != tile.set) {
            return "its textures use two sets of coordinates";
        }
    }
    if (among_double_sided && !tile.material.double_sided && std::ranges::all_of(tile.primitives, is_inside_out)) {
        return "it is an outline, and the others are double-sided";
    }
    return tile.material.transmission > 0 ? "light passes through it" : "";
}

/// Along one axis, the shift of texture coordinates that changes none of the textures, or 0.
float period_of(const std::vector<const Texture*>& textures, int axis) {
    const auto own = [axis](const Texture* texture) {
        const Wrap wrap = axis == 0 ? texture->wrap_u : texture->wrap_v;
        const float period = (wrap == Wrap::mirror ? 2.0F : 1.0F) / std::abs(texture->scale[axis]);
        return wrap == Wrap::clamp || texture->rotation != 0 || !std::isnormal(period) ? 0.0F : period;
    };
    return std::ranges::all_of(textures, [&](const Texture* each) { return own(each) == own(textures[0]); })
               ? own(textures[0])
               : 0.0F;
}

/// Moves each island by whole periods to the first one, so that the tile repeats the texture no more than it must.
void gather_islands(Primitive& primitive, int set, const glm::vec2& period) {
    std::vector<glm::vec2>& texcoords = primitive.texcoords[set];
    texcoords.resize(primitive.positions.size(), glm::vec2(0));
    DisjointSets sets(texcoords.size());
    const std::size_t corners = corner_count(primitive.topology);
    for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
        sets.join(primitive.indices[i], primitive.indices[i - i % corners]);
    }
    const Labels islands = sets.labels();
    std::vector<Bounds> boxes(islands.count);
    for (std::size_t vertex = 0; vertex < texcoords.size(); ++vertex) {
        boxes[islands.of[vertex]].add({texcoords[vertex], 0});
    }
    for (std::size_t vertex = 0; vertex < texcoords.size(); ++vertex) {
        for (int axis = 0; axis < 2; ++axis) {
            if (period[axis] > 0) {
                texcoords[vertex][axis] -=
                    period[axis] * std::floor(boxes[islands.of[vertex]].centre()[axis] / period[axis]);
            }
        }
    }
}

/// Its rectangle follows the texels of its finest texture, which are then copied as they are.
void measure_tile(const Scene& scene, Tile& tile, bool is_filtered) {
    const std::vector<const Texture*> textures = textures_in(tile.material);
    if (textures.empty()) {
        return;
    }
    Bounds box;
    for (Primitive* primitive : tile.primitives) {
        gather_islands(*primitive, tile.set, {period_of(textures, 0), period_of(textures, 1)});
        for (const std::uint32_t vertex : primitive->indices) {
            box.add({primitive->texcoords[tile.set][vertex], 0});
        }
    }
    glm::vec2 density(1); // Texels to a unit of texture coordinates.
    glm::vec2 origin(0);
    glm::vec2 most(tuning::atlas::repeated);
    bool is_blocky = false;
    for (const Texture* texture : textures) {
        const ImageHeader header = probe_image(scene.images[texture->image].bytes);
        const glm::vec2 side(header.width, header.height);
        if (const glm::vec2 own = side * glm::abs(texture->scale); own.x * own.y >= density.x * density.y) {
            density = own;
            origin = -texture->offset / texture->scale;
            is_blocky = texture->nearest;
        }
        most = glm::max(most, side * static_cast<float>(tuning::atlas::repeats));
    }
    const glm::vec2 first = box.empty() ? glm::vec2(0) : glm::floor((glm::vec2(box.min) - origin) * density);
    tile.texels = glm::max(glm::ceil((glm::vec2(box.max) - origin) * density) - first, glm::vec2(1));
    tile.low = origin + first / density;
    tile.extent = tile.texels / density;
    if (!std::isfinite(glm::length(tile.low + tile.extent))) {
        fail(ErrorKind::failed, "material \"{}\" has texture coordinates too large for an atlas", tile.material.name);
    }
    tile.wanted = glm::min(tile.texels * (is_blocky && is_filtered ? tuning::atlas::magnified : 1.0F), most);
}

/// Lays the tiles, which are sorted by height, in rows. Returns the size that they take.
glm::ivec2 shelve(std::vector<Tile>& tiles, int width) {
    glm::ivec2 next(0);
    glm::ivec2 used(0);
    for (Tile& tile : tiles) {
        if (next.x > 0 && next.x + tile.cell().x > width) {
            next = {0, used.y};
        }
        tile.corner = next;
        used = glm::max(used, next + tile.cell());
        next.x += tile.cell().x;
    }
    return used;
}

/// Shrinks the larger tiles alike until all fit, and picks the width that wastes least. Returns the atlas's size.
glm::ivec2 pack_tiles(std::vector<Tile>& tiles, int side) {
    constexpr int widths = 64;
    for (float scale = 1; scale * static_cast<float>(side) > 1;) {
        for (Tile& tile : tiles) {
            tile.size = glm::max(glm::round(tile.wanted * scale), glm::min(tile.wanted, tuning::atlas::small_tile));
        }
        std::ranges::stable_sort(tiles, std::greater(), [](const Tile& tile) { return tile.size.y; });
        std::optional<std::pair<double, int>> best;
        for (int step = 1; step <= widths; ++step) {
            const int width = side * step / widths;
            const glm::ivec2 used = shelve(tiles, width);
            const int longer = std::max(used.x, used.y);
            const std::pair<double, int> own(1.0 * used.x * used.y + 0.1 * longer * longer, width);
            if (longer <= side && (!best || own < *best)) {
                best = own;
            }
        }
        if (best) {
            return shelve(tiles, best->second);
        }
        scale *= tuning::atlas::shrinking;
    }
    return pack_tiles(tiles, 2 * side);
}

enum class Layer { colour, surface, normal, emission };

/// What one material gives one of the atlases, with its factors applied.
class LayerSource {
public:
    /// Among lit materials, an unlit one is black and glows.
    LayerSource(Pictures& pictures, const Material& material, Layer layer, bool is_lit)
        : material_(material), layer_(layer), glows_(material.unlit && is_lit),
          first_(pictures, first_texture(), layer == Layer::colour || layer == Layer::emission),
          occlusion_(pictures, layer == Layer::surface ? material.occlusion_texture : Texture(), false) {}

    [[nodiscard]] bool is_flat() const { return first_.is_blank() && occlusion_.is_blank(); }

    /// Linear. A surface is occlusion, roughness and metalness.
    [[nodiscard]] glm::vec4 operator()(const glm::vec2& texcoord) const {
        const glm::vec4 texel = first_(texcoord);
        switch (layer_) {
        case Layer::colour: return colour(texel * material_.base_colour);
        case Layer::surface:
            return {glm::mix(1.0F, occlusion_(texcoord).r, material_.occlusion_strength),
                    glows_ ? 1.0F : material_.roughness * texel.g, glows_ ? 1.0F : material_.metallic * texel.b, 1};
        case Layer::emission:
            return {glm::vec3(texel) * (glows_ ? glm::vec3(material_.base_colour) : material_.emissive), 1};
        case Layer::normal: break;
        }
        const glm::vec3 scale(material_.normal_scale, material_.normal_scale, 1);
        return {0.5F +
                    0.5F * (first_.is_blank() ? forward : unit_or(scale * (2.0F * glm::vec3(texel) - 1.0F), forward)),
                1};
    }

private:
    [[nodiscard]] const Texture& first_texture() const {
        switch (layer_) {
        case Layer::surface: return material_.metallic_roughness_texture;
        case Layer::normal: return material_.normal_texture;
        case Layer::emission: return glows_ ? material_.base_colour_texture : material_.emissive_texture;
        case Layer::colour: break;
        }
        return material_.base_colour_texture;
    }

    /// Each cut-off is moved to one half.
    [[nodiscard]] glm::vec4 colour(const glm::vec4& own) const {
        const float cutoff = material_.alpha_mode == AlphaMode::mask ? material_.alpha_cutoff : 0.5F;
        const bool is_solid = material_.alpha_mode == AlphaMode::opaque || cutoff <= 0;
        return {glows_ ? glm::vec3(0) : glm::vec3(own), is_solid ? 1.0F : std::min(own.a * 0.5F / cutoff, 1.0F)};
    }

    const Material& material_;
    Layer layer_;
    bool glows_;
    TextureSampler first_;
    TextureSampler occlusion_;
};

class AtlasPainter {
public:
    AtlasPainter(Scene& scene, const std::vector<Tile>& tiles, const glm::ivec2& size, bool is_filtered)
        : scene_(scene), tiles_(tiles), size_(size), is_filtered_(is_filtered) {}

    /// Returns the layer's factor, and makes `texture` its atlas unless that would be of one colour.
    glm::vec4 paint(Layer layer, const std::string& name, Texture& texture) {
        const bool is_lit = !std::ranges::all_of(tiles_, [](const Tile& tile) { return tile.material.unlit; });
        Pictures pictures(scene_);
        std::vector<LayerSource> sources;
        sources.reserve(tiles_.size());
        float peak = 1;
        for (const Tile& tile : tiles_) {
            sources.emplace_back(pictures, tile.material, layer, is_lit);
            const glm::vec3& glow = tile.material.emissive;
            peak = layer == Layer::emission ? std::max({peak, glow.r, glow.g, glow.b}) : peak;
        }
        const glm::vec4 first = sources[0](glm::vec2(0));
        const bool is_flat = std::ranges::all_of(sources, &LayerSource::is_flat);
        if (is_flat &&
            std::ranges::all_of(sources, [&](const LayerSource& each) { return each(glm::vec2(0)) == first; })) {
            return first;
        }
        const int coarseness = is_flat ? 4 : 1; // As the cells are whole blocks.
        Picture picture{size_.x / coarseness, size_.y / coarseness, {}};
        picture.rgba.assign(std::size_t{4} * picture.width * picture.height, 255);
        const TexelEncoder encode(layer == Layer::colour || layer == Layer::emission, peak);
        for (std::size_t i = 0; i < tiles_.size(); ++i) {
            paint_tile(tiles_[i], sources[i], encode, coarseness, picture);
        }
        texture = {.image = static_cast<Index>(scene_.images.size()),
                   .wrap_u = Wrap::clamp,
                   .wrap_v = Wrap::clamp,
                   .nearest = !is_filtered_};
        std::vector<std::uint8_t> bytes = encoded_like(pictures.common_format(), picture);
        scene_.images.push_back({name, std::move(bytes)});
        return {peak, peak, peak, 1};
    }

private:
    static void paint_tile(const Tile& tile, const LayerSource& source, const TexelEncoder& encode, int coarseness,
                           Picture& picture) {
        constexpr float most_samples = 4; // Along each side of a pixel.
        const glm::ivec2 corner = tile.corner / coarseness;
        const glm::ivec2 cell = tile.cell() / coarseness;
        const glm::vec2 step = tile.extent / glm::vec2(tile.size);
        const glm::vec2 covered = glm::clamp(glm::round(tile.texels / glm::vec2(tile.size)), 1.0F, most_samples);
        const glm::ivec2 samples(source.is_flat() ? glm::vec2(1) : covered);
        parallel_for(cell.y, 16, [&](std::size_t begin, std::size_t end) {
            for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
                for (int x = 0; x < cell.x; ++x) {
                    glm::vec4 sum(0);
                    for (int i = 0; i < samples.x * samples.y; ++i) {
                        const glm::vec2 within =
                            (glm::vec2(glm::ivec2(i % samples.x, i / samples.x)) + 0.5F) / glm::vec2(samples);
                        sum += source(tile.low + step * (glm::vec2(glm::ivec2(x, y) - tuning::atlas::gutter) + within));
                    }
                    const std::size_t pixel = static_cast<std::size_t>(corner.y + y) * picture.width + corner.x + x;
                    encode(sum / static_cast<float>(samples.x * samples.y), &picture.rgba[4 * pixel]);
                }
            }
        });
    }

    Scene& scene_;
    const std::vector<Tile>& tiles_;
    glm::ivec2 size_;
    bool is_filtered_;
};

Material painted_material(Scene& scene, const std::vector<Tile>& tiles, const glm::ivec2& size, bool is_filtered,
                          bool blends) {
    const auto any_has = [&](const auto& has) { return std::ranges::any_of(tiles, has, &Tile::material); };
    const std::string name = blends ? "MergedBlend" : "Merged";
    Material material{.name = name,
                      .double_sided = any_has([](const Material& m) { return m.double_sided; }),
                      .unlit = !any_has([](const Material& m) { return !m.unlit; })};
    if (any_has([](const Material& m) { return m.alpha_mode != AlphaMode::opaque; })) {
        material.alpha_mode = blends ? AlphaMode::blend : AlphaMode::mask;
    }
    AtlasPainter painter(scene, tiles, size, is_filtered);
    material.base_colour = painter.paint(Layer::colour, name + "_colour", material.base_colour_texture);
    const glm::vec4 surface = painter.paint(Layer::surface, name + "_surface", material.metallic_roughness_texture);
    material.roughness = surface.g;
    material.metallic = surface.b;
    if (any_has([](const Material& m) { return m.occlusion_texture.image != none; })) {
        material.occlusion_texture = material.metallic_roughness_texture;
    }
    painter.paint(Layer::normal, name + "_normal", material.normal_texture);
    material.emissive = painter.paint(Layer::emission, name + "_emission", material.emissive_texture);
    return material;
}

void map_to_tile(Primitive& primitive, const Tile& tile, const glm::vec2& atlas) {
    std::vector<glm::vec2> texcoords(primitive.positions.size());
    for (std::uint32_t vertex = 0; vertex < texcoords.size(); ++vertex) {
        const glm::vec2 share =
            tile.extent.x > 0 ? (texcoord_of(primitive, tile.set, vertex) - tile.low) / tile.extent : glm::vec2(0.5F);
        const glm::vec2 pixel = glm::clamp(share, 0.0F, 1.0F) * glm::vec2(tile.size);
        texcoords[vertex] = (glm::vec2(tile.corner + tuning::atlas::gutter) + pixel) / atlas;
    }
    primitive.texcoords = {std::move(texcoords), {}};
    for (glm::vec4& colour : primitive.colours) {
        colour.a = tile.material.alpha_mode == AlphaMode::opaque ? 1.0F : colour.a;
    }
}

void warn_of_losses(const Tile& tile, bool blends, bool was_limited, Warnings& warnings) {
    const std::string& name = tile.material.name;
    if (const glm::vec2 kept = glm::vec2(tile.size) / tile.texels;
        !was_limited && std::min(kept.x, kept.y) < tuning::atlas::sharp) {
        warn(warnings, WarningKind::approximated, "material \"{}\" has {:.2g}% of its resolution in the atlas", name,
             100 * std::min(kept.x, kept.y));
    }
    if (!blends && tile.material.alpha_mode == AlphaMode::blend) {
        warn(warnings, WarningKind::approximated, "material \"{}\" is cut out in the atlas, and no longer blended",
             name);
    }
    if (has_unread_textures(tile.material)) {
        warn(warnings, WarningKind::left_out, "the textures that extensions give material \"{}\" are not in the atlas",
             name);
    }
}

void bake_atlas(Scene& scene, std::vector<Tile>& tiles, bool blends, std::optional<int> max_side, Warnings& warnings) {
    if (tiles.size() < 2) {
        return;
    }
    bool is_filtered = std::ranges::all_of(tiles, [](const Tile& tile) { return textures_in(tile.material).empty(); });
    for (const Tile& tile : tiles) {
        is_filtered = is_filtered || !std::ranges::all_of(textures_in(tile.material), &Texture::nearest);
    }
    for (Tile& tile : tiles) {
        measure_tile(scene, tile, is_filtered);
    }
    const int side =
        std::clamp(max_side.value_or(tuning::atlas::side), tuning::atlas::least_side, tuning::atlas::most_side);
    const glm::ivec2 size = pack_tiles(tiles, side);
    Material material = painted_material(scene, tiles, size, is_filtered, blends);
    for (const Tile& tile : tiles) {
        warn_of_losses(tile, blends, max_side.has_value(), warnings);
        for (Primitive* primitive : tile.primitives) {
            map_to_tile(*primitive, tile, size);
            primitive->material = static_cast<Index>(scene.materials.size());
        }
    }
    scene.materials.push_back(std::move(material));
}

} // namespace

bool has_unread_textures(const Material& material) {
    const std::string_view text = kept_text(material.kept);
    std::size_t count = 0;
    for (std::size_t at = text.find("Texture\""); at != std::string_view::npos; at = text.find("Texture\"", at + 1)) {
        ++count;
    }
    return count > textures_in(material).size();
}

void share_materials(Scene& scene, std::span<Primitive> primitives, std::optional<int> max_side, Warnings& warnings) {
    std::vector<Tile> tiles = tiles_of(scene, primitives);
    if (tiles.size() < 2) {
        return;
    }
    const bool any_double_sided =
        std::ranges::any_of(tiles, [](const Tile& tile) { return tile.material.double_sided; });
    std::vector<Tile> solid;
    std::vector<Tile> translucent;
    for (Tile& tile : tiles) {
        if (const std::string_view obstacle = obstacle_to(scene, tile, any_double_sided); !obstacle.empty()) {
            warn(warnings, WarningKind::unused, "material \"{}\" takes a draw call of its own, as {}",
                 tile.material.name, obstacle);
        } else if (tile.material.alpha_mode == AlphaMode::blend &&
                   translucent_share(scene, tile) > tuning::atlas::soft_edges) {
            translucent.push_back(std::move(tile));
        } else {
            solid.push_back(std::move(tile));
        }
    }
    if (!solid.empty() && !translucent.empty()) {
        warn(warnings, WarningKind::unused, "what is see-through, such as material \"{}\", takes a second draw call",
             translucent[0].material.name);
    }
    bake_atlas(scene, solid, false, max_side, warnings);
    bake_atlas(scene, translucent, true, max_side, warnings);
}

} // namespace sinew::finishing
