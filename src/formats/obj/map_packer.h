// From the maps of MTL materials to textures.
#pragma once

#include "formats/obj/mtl.h"
#include "formats/textures.h"

#include <tuple>

namespace sinew::obj {

/// Loads a library's maps, and packs them as a `Material` wants them. Each packing is done once.
class MapPacker {
public:
    MapPacker(Scene& scene, SideFiles& files, const std::filesystem::path& library)
        : scene_(scene), loader_(scene, files, library) {}

    /// Also sets the factors and the alpha mode that the maps imply.
    void add_textures(const MtlMaterial& source, Material& material);

private:
    struct Packed {
        Index image = none;
        AlphaMode alpha = AlphaMode::opaque;
    };
    enum class Recipe { base_colour, normals, metallic_roughness };
    using Key = std::tuple<Recipe, Index, std::optional<int>, Index, std::optional<int>>;

    Texture texture(const MtlMap& map);
    [[nodiscard]] Picture picture(Index image) const;
    Index add_image(Index source, std::string_view suffix, const Picture& pixels);
    Packed once(const Key& key, const MtlMap& map, const std::function<Packed()>& pack);
    Packed pack_base_colour(Index colour, Index opacity, std::optional<int> channel);
    void add_base_colour(const MtlMaterial& source, Material& material);
    void add_normals(const MtlMaterial& source, Material& material);
    void add_metallic_roughness(const MtlMaterial& source, Material& material);

    Scene& scene_;
    TextureLoader loader_;
    std::map<Key, Packed> packed_;
};

} // namespace sinew::obj
