// Materials are written as Phong, with roughness and metalness in the properties where Blender looks for them.
#include "formats/channels.h"
#include "formats/fbx/writer.h"
#include "formats/textures.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::fbx {
namespace {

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
        write_texture(material.occlusion_texture, id, "AmbientColor", 0);
        write_texture(material.metallic_roughness_texture, id, "ShininessExponent", 1);
        write_texture(material.metallic_roughness_texture, id, "ReflectionFactor", 2);
        note(material.double_sided, "that a material is double-sided");
        note(material.unlit, "that a material is unlit");
        note(material.alpha_mode == AlphaMode::mask, "the alpha cut-off of a masked material");
        note(material.occlusion_strength != 1, "the strength of occlusion");
        return id;
    }

private:
    static constexpr int whole_image = -1;

    void note(bool is_lost, std::string_view what) {
        if (is_lost) {
            output_.left_out.insert(what);
        }
    }

    static void write_values(const Material& material, Element& settings) {
        const double opacity = material.alpha_mode == AlphaMode::opaque ? 1 : material.base_colour.a;
        const double glow = std::max({material.emissive.x, material.emissive.y, material.emissive.z, 1.0F});
        const double shininess = std::pow(10 * (1 - std::clamp(material.roughness, 0.0F, 1.0F)), 2);
        constexpr double dielectric_specular = 0.25; // Blender doubles it, to its own default.
        settings.set("DiffuseColor", "Color", "A", glm::dvec3(material.base_colour));
        settings.set_number("DiffuseFactor", 1);
        settings.set("AmbientColor", "Color", "A", glm::dvec3(0.0));
        settings.set("EmissiveColor", "Color", "A", glm::dvec3(material.emissive) / glow);
        settings.set_number("EmissiveFactor", glow);
        settings.set("TransparentColor", "Color", "A", glm::dvec3(1 - opacity));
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
    const Video& video(Index image, int channel) {
        const auto [entry, is_new] = videos_.try_emplace({image, channel});
        if (is_new) {
            constexpr std::array<std::string_view, 3> suffixes{"occlusion", "roughness", "metallic"};
            std::string name = file_names_[image];
            if (channel != whole_image) {
                name = fmt::format("{}.{}.png", name.substr(0, name.rfind('.')), suffixes[channel]);
            }
            const auto [id, element] = output_.add("Video", name, "Video", "Clip");
            element.add("Type", "Clip");
            element.add("Properties70").add("P", "Path", "KString", "XRefUrl", "", name);
            element.add("UseMipMap", 0);
            element.add("Filename", name);
            element.add("RelativeFilename", name);
            const Image& source = scene_.images[image];
            element.add("Content",
                        channel == whole_image ? source.bytes : encode_png(unpack_channel(decode(source), channel)));
            entry->second = {id, name};
        }
        return entry->second;
    }

    void write_texture(const Texture& texture, Id material, std::string_view property, int channel = whole_image) {
        if (texture.image == none) {
            return;
        }
        const Video& media = video(texture.image, channel);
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
    std::map<std::pair<Index, int>, Video> videos_;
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
