// Materials are written as Phong, with roughness and metalness in the properties where Blender looks for them.
#include "formats/channels.h"
#include "formats/fbx/writer.h"
#include "formats/textures.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::fbx {
namespace {

/// Which of an image's values a map holds.
enum class MapKind { whole, occlusion, roughness, metallic, shininess };

/// Phong's exponent, by Blender's rule, as a share of the largest.
constexpr double largest_shininess = 100;
double shininess_share(double roughness) {
    return std::pow(1 - std::clamp(roughness, 0.0, 1.0), 2);
}

/// In other programs a map takes the place of its value, so it holds its `factor`, of 255, too.
Picture grey_map(const Image& image, MapKind kind, int factor) {
    const int channel = kind == MapKind::occlusion ? 0 : (kind == MapKind::metallic ? 2 : 1);
    std::array<std::uint8_t, 256> levels{};
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const double value = static_cast<double>(level) * factor / (255 * 255);
        levels[level] =
            static_cast<std::uint8_t>(std::lround(255 * (kind == MapKind::shininess ? shininess_share(value) : value)));
    }
    Picture picture = decode(image);
    for (std::size_t at = channel; at < picture.rgba.size(); at += 4) {
        picture.rgba[at] = levels[picture.rgba[at]];
    }
    return unpack_channel(std::move(picture), channel);
}

class MaterialWriter {
public:
    MaterialWriter(const Scene& scene, const std::filesystem::path& path, Output& output)
        : scene_(scene), output_(output), file_names_(image_file_names(scene, path)) {}

    Id write(const Material& material, const std::string& name) {
        const auto [id, element] = output_.add("Material", name, "Material", "");
        element.add("Version", 102);
        element.add("ShadingModel", "Phong");
        element.add("MultiLayer", 0);
        write_values(material, element.add("Properties70"));

        write_texture(material.base_colour_texture, id, "DiffuseColor");
        if (material.alpha_mode != AlphaMode::opaque) {
            write_texture(material.base_colour_texture, id, "TransparencyFactor");
        }
        write_texture(material.normal_texture, id, "NormalMap");
        write_texture(material.emissive_texture, id, "EmissiveColor");
        write_texture(material.occlusion_texture, id, "AmbientColor", MapKind::occlusion);
        // Autodesk's library takes a property's first texture, here as shininess. Blender takes the last, as roughness.
        const Texture& finish = material.metallic_roughness_texture;
        write_texture(finish, id, "ShininessExponent", MapKind::shininess, material.roughness);
        write_texture(finish, id, "ShininessExponent", MapKind::roughness, material.roughness);
        if (material.metallic > 0) {
            write_texture(finish, id, "ReflectionFactor", MapKind::metallic, material.metallic);
        }
        note(material.double_sided, "that a material is double-sided");
        note(material.unlit, "that a material is unlit");
        note(material.alpha_mode == AlphaMode::mask, "the alpha cut-off of a masked material");
        note(material.occlusion_strength != 1, "the strength of occlusion");
        return id;
    }

private:
    void note(bool is_lost, std::string_view what) {
        if (is_lost) {
            output_.left_out.insert(what);
        }
    }

    static void write_values(const Material& material, Element& settings) {
        const double opacity = material.alpha_mode == AlphaMode::opaque ? 1 : material.base_colour.a;
        const double glow = std::max({material.emissive.x, material.emissive.y, material.emissive.z, 1.0F});
        const double shininess =
            largest_shininess *
            (material.metallic_roughness_texture.image != none ? 1 : shininess_share(material.roughness));
        // Autodesk's library multiplies TransparentColor by TransparencyFactor, or by the texture in its place. Unity
        // takes the colour where the factor is 0.
        const bool by_factor = opacity < 1 && material.base_colour_texture.image == none;
        constexpr double dielectric_specular = 0.25; // Blender doubles it, to its own default.
        settings.set("DiffuseColor", "Color", "A", glm::dvec3(material.base_colour));
        settings.set_number("DiffuseFactor", 1);
        settings.set("AmbientColor", "Color", "A", glm::dvec3(0.0));
        settings.set("EmissiveColor", "Color", "A", glm::dvec3(material.emissive) / glow);
        settings.set_number("EmissiveFactor", glow);
        settings.set("TransparentColor", "Color", "A", glm::dvec3(by_factor ? 1 : 1 - opacity));
        settings.set_number("TransparencyFactor", 1 - opacity);
        settings.set_number("Opacity", opacity);
        settings.set("SpecularColor", "Color", "A", glm::dvec3(1.0));
        settings.set_number("SpecularFactor", dielectric_specular);
        settings.set_number("Shininess", shininess);
        settings.set_number("ShininessExponent", shininess);
        settings.set("ReflectionColor", "Color", "A", glm::dvec3(material.base_colour));
        settings.set_number("ReflectionFactor", material.metallic);
        settings.add("P", "BumpFactor", "double", "Number", "", double{material.normal_scale});
    }

    struct Video {
        Id id = 0;
        std::string file_name;
    };

    /// An image, or one of its channels as a grey one, embedded once.
    const Video& video(Index image, MapKind kind, float factor) {
        const auto level = static_cast<int>(std::lround(255 * std::clamp(factor, 0.0F, 1.0F)));
        const auto [entry, is_new] = videos_.try_emplace({image, kind, level});
        if (is_new) {
            constexpr std::array<std::string_view, 5> suffixes{"", "occlusion", "roughness", "metallic", "shininess"};
            std::string name = file_names_[image];
            if (kind != MapKind::whole) {
                name = fmt::format("{}.{}{}.png", name.substr(0, name.rfind('.')),
                                   suffixes[static_cast<std::size_t>(kind)], level < 255 ? std::to_string(level) : "");
            }
            const auto [id, element] = output_.add("Video", name, "Video", "Clip");
            element.add("Type", "Clip");
            element.add("Properties70").add("P", "Path", "KString", "XRefUrl", "", name);
            element.add("UseMipMap", 0);
            element.add("Filename", name);
            element.add("RelativeFilename", name);
            const Image& source = scene_.images[image];
            element.add("Content", kind == MapKind::whole ? source.bytes : encode_png(grey_map(source, kind, level)));
            entry->second = {id, name};
        }
        return entry->second;
    }

    void write_texture(const Texture& texture, Id material, std::string_view property, MapKind kind = MapKind::whole,
                       float factor = 1) {
        if (texture.image == none) {
            return;
        }
        const Video& media = video(texture.image, kind, factor);
        const auto [id, element] = output_.add("Texture", media.file_name, "Texture", "");
        element.add("Type", "TextureVideoClip");
        element.add("Version", 202);
        Element& settings = element.add("Properties70");
        settings.set_text("UVSet", texcoord_names[texture.texcoord_set]);
        settings.set_integer("UseMaterial", "bool", 1);
        settings.set_integer("WrapModeU", "enum", texture.wrap_u == Wrap::clamp ? 1 : 0);
        settings.set_integer("WrapModeV", "enum", texture.wrap_v == Wrap::clamp ? 1 : 0);
        // The file's transform is for V up.
        const double angle = texture.rotation;
        settings.set("Translation", "Vector", "A",
                     {texture.offset.x + std::sin(angle) * texture.scale.y,
                      1 - texture.offset.y - std::cos(angle) * texture.scale.y, 0});
        settings.set("Rotation", "Vector", "A", {0, 0, glm::degrees(angle)});
        settings.set("Scaling", "Vector", "A", {texture.scale, 1});
        element.add("FileName", media.file_name);
        element.add("RelativeFilename", media.file_name);
        output_.connect(id, material, property);
        output_.connect(media.id, id);
        note(texture.wrap_u == Wrap::mirror || texture.wrap_v == Wrap::mirror, "that a texture repeats mirrored");
        note(texture.nearest, "that a texture is magnified without blurring");
    }

    const Scene& scene_;
    Output& output_;
    std::vector<std::string> file_names_;
    std::map<std::tuple<Index, MapKind, int>, Video> videos_;
};

} // namespace

std::vector<Id> write_materials(const Scene& scene, const std::filesystem::path& path, Output& output) {
    MaterialWriter writer(scene, path, output);
    std::vector<Id> ids;
    ids.reserve(scene.materials.size() + 1);
    for (const Material& material : scene.materials) {
        ids.push_back(
            writer.write(material, material.name.empty() ? fmt::format("material_{}", ids.size()) : material.name));
    }
    // Every slot of a geometry with several must hold a material.
    if (std::ranges::any_of(scene.meshes, [](const Mesh& mesh) {
            const auto bare = std::ranges::count(mesh.primitives, none, &Primitive::material);
            return bare > 0 && bare < std::ssize(mesh.primitives);
        })) {
        ids.push_back(writer.write({}, "plain"));
    }
    return ids;
}

} // namespace sinew::fbx
