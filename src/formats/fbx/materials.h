// Materials of every shading model, as metallic-roughness ones, with the images that they use.
#pragma once

#include "formats/fbx/source.h"
#include "formats/textures.h"

#include <compare>

namespace sinew::fbx {

struct Dialect;

class MaterialReader {
public:
    MaterialReader(const Source& source, SideFiles& files, Scene& scene);

    /// The scene's material for an object and for the texture that version 6100 lays over it; either may be null.
    /// `second_texcoords` is the mesh's name for that set.
    [[nodiscard]] Index material(const Object* object, const Object* overlay, std::string_view second_texcoords);

private:
    /// One grey input of a packed image.
    struct Plane {
        Index image = none; ///< In `found_`.
        bool is_inverted = false;

        auto operator<=>(const Plane&) const = default; // NOLINT(modernize-use-nullptr): it compares with 0.
    };

    /// The textures that are connected to a property, in the file's order.
    [[nodiscard]] static std::vector<const Object*> connected(const Object& material, std::string_view property);

    /// Its image is in `found_`.
    [[nodiscard]] Texture texture(const Object* object);
    [[nodiscard]] Texture texture(const Object& material, std::string_view property);
    [[nodiscard]] Index find_image(const Object& texture);
    [[nodiscard]] Texture kept(Texture texture);
    [[nodiscard]] AlphaMode alpha_mode(Index image);

    /// An image that has `colour`'s pixels, or white ones, but for the planes that are given.
    [[nodiscard]] Index pack(Index colour, const std::array<Plane, 4>& planes);

    void read_colour(const Object& object, const Dialect& dialect, const Object* overlay, Material& material);
    void read_finish(const Object& object, const Dialect& dialect, Material& material);
    void read_extras(const Object& object, const Dialect& dialect, Material& material);

    const Source& source_;
    Scene& scene_;
    std::string file_name_;
    Scene found_; ///< Every image that was read. Those that only went into a packed one stay out of the scene.
    TextureLoader loader_;
    std::string_view second_texcoords_;
    std::map<std::string_view, const Record*> contents_; ///< By file name.
    std::map<const Record*, Index> embedded_;
    std::map<Index, Index> kept_;
    std::map<Index, AlphaMode> alpha_modes_;
    std::map<std::pair<Index, std::array<Plane, 4>>, Index> packed_;
    std::map<std::pair<const Object*, const Object*>, Index> materials_;
};

} // namespace sinew::fbx
