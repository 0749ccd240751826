#include "formats/fbx/materials.h"

#include "formats/channels.h"
#include "platform/fail.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::fbx {

/// A property that holds a value, and the property that its texture is connected to.
struct MaterialInput {
    std::string_view value{};
    std::string_view map = value;
};

/// What one shading model calls things, after its prefix. An empty name is something that it lacks.
struct Dialect {
    std::string_view prefix;
    MaterialInput colour;
    std::string_view colour_factor;
    MaterialInput metallic;
    MaterialInput roughness;
    MaterialInput emissive;
    std::string_view emissive_factor;
    MaterialInput opacity;
    std::string_view normal_map;
    std::string_view occlusion_map;
    std::string_view is_glossiness; ///< 1 where the roughness is inverted.
};

namespace {

/// A material speaks the first dialect whose colour and roughness it has, or else the last: Lambert and Phong.
// clang-format off
constexpr std::array<Dialect, 7> dialects{{
    // Maya's Stingray PBS.
    {"Maya|", {"base_color", "TEX_color_map"}, "", {"metallic", "TEX_metallic_map"}, {"roughness", "TEX_roughness_map"},
     {"emissive", "TEX_emissive_map"}, "emissive_intensity", {"opacity"}, "TEX_normal_map", "TEX_ao_map", ""},
    // Maya's and Arnold's Standard Surface.
    {"Maya|", {"baseColor"}, "base", {"metalness"}, {"specularRoughness"},
     {"emissionColor"}, "emission", {"opacity"}, "normalCamera", "", ""},
    // 3ds Max's Physical Material, then its two PBR materials.
    {"3dsMax|Parameters|", {"base_color", "base_color_map"}, "base_weight", {"metalness", "metalness_map"},
     {"roughness", "roughness_map"}, {"emit_color", "emit_color_map"}, "emission", {"", "cutout_map"}, "bump_map", "",
     "roughness_inv"},
    {"3dsMax|main|", {"basecolor", "base_color_map"}, "", {"metalness", "metalness_map"},
     {"roughness", "roughness_map"}, {"emit_color", "emit_color_map"}, "", {"", "opacity_map"}, "norm_map", "ao_map",
     "useGlossiness"},
    {"3dsMax|main|", {"basecolor", "base_color_map"}, "", {},
     {"glossiness", "glossiness_map"}, {"emit_color", "emit_color_map"}, "", {"", "opacity_map"}, "norm_map", "ao_map",
     "useGlossiness"},
    // Blender's principled shader, which it writes into Phong's properties.
    {"", {"DiffuseColor"}, "DiffuseFactor", {"ReflectionFactor"}, {"", "ShininessExponent"},
     {"EmissiveColor"}, "EmissiveFactor", {"", "TransparencyFactor"}, "NormalMap", "AmbientColor", ""},
    {"", {"DiffuseColor"}, "DiffuseFactor", {}, {},
     {"EmissiveColor"}, "EmissiveFactor", {"", "TransparentColor"}, "NormalMap", "", ""},
}};
// clang-format on

constexpr const Dialect& principled_dialect = dialects[5];

std::string spelled(const Dialect& dialect, std::string_view name) {
    return name.empty() ? std::string() : std::string(dialect.prefix).append(name);
}

Setting setting_in(const Object& object, const Dialect& dialect, std::string_view name) {
    return name.empty() ? Setting() : object.setting(spelled(dialect, name));
}

const Dialect& dialect_of(const Object& object, Exporter exporter) {
    for (const Dialect& dialect : dialects) {
        if (setting_in(object, dialect, dialect.colour.value).exists() &&
            setting_in(object, dialect, dialect.roughness.value).exists()) {
            return dialect;
        }
    }
    return exporter == Exporter::other ? dialects.back() : principled_dialect;
}

float unit_share(double number) {
    return static_cast<float>(std::clamp(number, 0.0, 1.0));
}

double mean_of(const glm::dvec3& colour) {
    return (colour.x + colour.y + colour.z) / 3;
}

double opacity_of(const Object& object, const Dialect& dialect) {
    if (const Setting own = setting_in(object, dialect, dialect.opacity.value); own.exists()) {
        return mean_of(own.vector(glm::dvec3(1.0)));
    }
    if (!dialect.prefix.empty()) {
        return 1 - setting_in(object, dialect, "transparency").number(0);
    }
    const double transparency = object.setting("TransparencyFactor").number(0) *
                                mean_of(object.setting("TransparentColor").vector(glm::dvec3(1.0)));
    // Exporters disagree on the two above, and some leave an opaque material wholly transparent by them.
    return find_setting(settings_of(*object.record), "Opacity").number(transparency < 1 ? 1 - transparency : 1);
}

double phong_roughness(const Object& object, const Dialect& dialect) {
    const double exponent =
        std::max(object.setting("ShininessExponent").number(object.setting("Shininess").number(20)), 0.0);
    if (&dialect == &principled_dialect) {
        return 1 - std::sqrt(exponent) / 10;
    }
    const std::string_view model = (*object.record)["ShadingModel"].value().text();
    const double specular =
        object.setting("SpecularFactor").number(1) * mean_of(object.setting("SpecularColor").vector({}));
    // The Beckmann width that matches a Blinn-Phong exponent (Walter and others 2007), and glTF squares roughness.
    return model == "lambert" || model == "Lambert" || specular <= 0 ? 1 : std::pow(2 / (exponent + 2), 0.25);
}

} // namespace

void MaterialReader::read_colour(const Object& object, const Dialect& dialect, const Object* overlay,
                                 Material& material) {
    Texture colour = texture(object, spelled(dialect, dialect.colour.map));
    colour = colour.image == none ? texture(overlay) : colour;
    // Elsewhere a texture takes its value's place. Only our own files mean the two to be multiplied.
    const bool multiplies = source_.exporter == Exporter::sinew;
    if (colour.image == none || multiplies) {
        const glm::dvec3 value = setting_in(object, dialect, dialect.colour.value).vector(glm::dvec3(0.8)) *
                                 setting_in(object, dialect, dialect.colour_factor).number(1);
        material.base_colour = glm::vec4(glm::clamp(value, 0.0, 1.0), 1);
    }
    if (colour.image == none && glm::vec3(material.base_colour) == glm::vec3(0.0F) &&
        (overlay != nullptr || !connected(object, spelled(dialect, dialect.colour.map)).empty())) {
        material.base_colour = neutral_grey;
    }
    const Texture opacity = texture(object, spelled(dialect, dialect.opacity.map));
    if (opacity.image == none || multiplies) {
        material.base_colour.a = unit_share(opacity_of(object, dialect));
    }
    if (opacity.image != none && opacity.image != colour.image) {
        const Index image = pack(colour.image, {Plane{}, Plane{}, Plane{}, Plane{opacity.image}});
        colour = colour.image == none ? opacity : colour;
        colour.image = image;
    }
    if (material.base_colour.a < 1) {
        material.alpha_mode = AlphaMode::blend;
    } else if (opacity.image != none) {
        material.alpha_mode = alpha_mode(colour.image);
    }
    material.base_colour_texture = kept(colour);
}

void MaterialReader::read_finish(const Object& object, const Dialect& dialect, Material& material) {
    const bool is_glossiness = dialect.roughness.value == "glossiness"
                                   ? setting_in(object, dialect, dialect.is_glossiness).number(1) == 1
                                   : setting_in(object, dialect, dialect.is_glossiness).number(0) == 1;
    const double roughness =
        setting_in(object, dialect, dialect.roughness.value).number(phong_roughness(object, dialect));
    material.roughness = unit_share(is_glossiness ? 1 - roughness : roughness);
    // Not from the template, whose Phong reflection is a full one of black.
    material.metallic =
        unit_share(find_setting(settings_of(*object.record), spelled(dialect, dialect.metallic.value)).number(0));

    // Our own files have a shininess map, and after it the whole roughness.
    const std::vector<const Object*> maps = connected(object, spelled(dialect, dialect.roughness.map));
    const bool is_whole = source_.exporter == Exporter::sinew && maps.size() == 2;
    const Texture rough = texture(maps.empty() ? nullptr : maps[is_whole ? 1 : 0]);
    const Texture metal = texture(object, spelled(dialect, dialect.metallic.map));
    if (rough.image == none && metal.image == none) {
        return;
    }
    Texture packed = rough.image == none ? metal : rough;
    packed.image = pack(none, {Plane{}, Plane{rough.image, is_glossiness}, Plane{metal.image}, Plane{}});
    material.metallic_roughness_texture = kept(packed);
    if ((source_.exporter != Exporter::sinew || is_whole) && packed.image != none) {
        material.roughness = rough.image == none ? material.roughness : 1;
        material.metallic = metal.image == none ? material.metallic : 1;
    }
}

void MaterialReader::read_extras(const Object& object, const Dialect& dialect, Material& material) {
    material.normal_texture = kept(texture(object, spelled(dialect, dialect.normal_map)));
    material.occlusion_texture = kept(texture(object, spelled(dialect, dialect.occlusion_map)));
    material.emissive_texture = kept(texture(object, spelled(dialect, dialect.emissive.map)));
    glm::dvec3 emissive(1.0);
    if (material.emissive_texture.image == none || source_.exporter == Exporter::sinew) {
        emissive = setting_in(object, dialect, dialect.emissive.value).vector({});
    }
    constexpr double brightest = 1e6;
    material.emissive =
        glm::clamp(emissive * setting_in(object, dialect, dialect.emissive_factor).number(1), 0.0, brightest);
    if (source_.exporter == Exporter::sinew) {
        material.normal_scale = static_cast<float>(object.setting("BumpFactor").number(1));
    }

    // A PBR material repeats its textures on the classic properties, for programs that know no others.
    std::string unread;
    for (const Link& input : object.inputs) {
        const auto feeds = [&](std::string_view name) { return input.property == spelled(dialect, name); };
        const std::array read{dialect.colour.map,  dialect.metallic.map, dialect.roughness.map, dialect.emissive.map,
                              dialect.opacity.map, dialect.normal_map,   dialect.occlusion_map};
        if (input.object->kind == Kind::texture && input.property.starts_with(dialect.prefix) &&
            std::ranges::none_of(read, feeds) && !input.property.ends_with("_cube") &&
            !input.property.ends_with("_lut")) {
            unread.append(unread.empty() ? "" : ", ").append(input.property);
        }
    }
    if (!unread.empty()) {
        warn(found_.warnings, WarningKind::left_out, "{}: material \"{}\": left out its textures for {}", file_name_,
             object.name, unread);
    }
}

Index MaterialReader::material(const Object* object, const Object* overlay, std::string_view second_texcoords) {
    if (object == nullptr && overlay == nullptr) {
        return none;
    }
    const auto [entry, is_new] = materials_.try_emplace({object, overlay}, static_cast<Index>(scene_.materials.size()));
    if (is_new) {
        second_texcoords_ = second_texcoords;
        Material material{.name = std::string(object != nullptr ? object->name : overlay->name)};
        if (object != nullptr) {
            const Dialect& dialect = dialect_of(*object, source_.exporter);
            read_colour(*object, dialect, overlay, material);
            read_finish(*object, dialect, material);
            read_extras(*object, dialect, material);
        } else {
            material.base_colour_texture = kept(texture(overlay));
        }
        scene_.materials.push_back(std::move(material));
        scene_.warnings.insert(scene_.warnings.end(), found_.warnings.begin(), found_.warnings.end());
        found_.warnings.clear();
    }
    return entry->second;
}

} // namespace sinew::fbx
