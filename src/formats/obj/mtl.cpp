#include "formats/obj/mtl.h"

#include "formats/obj/chunk_parser.h"
#include "formats/text.h"
#include "platform/fail.h"
#include "platform/unicode.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sinew::obj {
namespace {

template <typename Value>
struct MtlKey {
    std::string_view word;
    Value MtlMaterial::*field;
};

constexpr std::array<MtlKey<std::optional<glm::vec3>>, 3> colour_keys{
    {{"kd", &MtlMaterial::diffuse}, {"ks", &MtlMaterial::specular}, {"ke", &MtlMaterial::emissive}}};

constexpr std::array<MtlKey<std::optional<float>>, 6> number_keys{{{"ns", &MtlMaterial::exponent},
                                                                   {"d", &MtlMaterial::dissolve},
                                                                   {"tr", &MtlMaterial::transparency},
                                                                   {"illum", &MtlMaterial::illumination},
                                                                   {"pr", &MtlMaterial::roughness},
                                                                   {"pm", &MtlMaterial::metallic}}};

constexpr std::array<MtlKey<MtlMap>, 14> map_keys{{{"map_kd", &MtlMaterial::diffuse_map},
                                                   {"map_ka", &MtlMaterial::ambient_map},
                                                   {"map_ke", &MtlMaterial::emissive_map},
                                                   {"map_d", &MtlMaterial::dissolve_map},
                                                   {"map_opacity", &MtlMaterial::dissolve_map},
                                                   {"bump", &MtlMaterial::bump_map},
                                                   {"map_bump", &MtlMaterial::bump_map},
                                                   {"norm", &MtlMaterial::normal_map},
                                                   {"map_norm", &MtlMaterial::normal_map},
                                                   {"map_normal", &MtlMaterial::normal_map},
                                                   {"map_kn", &MtlMaterial::normal_map},
                                                   {"map_pr", &MtlMaterial::roughness_map},
                                                   {"map_pm", &MtlMaterial::metallic_map},
                                                   {"map_ao", &MtlMaterial::occlusion_map}}};

template <typename Value, std::size_t count>
Value* field_of(MtlMaterial& material, const std::array<MtlKey<Value>, count>& keys, std::string_view word) {
    const auto key = std::ranges::find(keys, word, &MtlKey<Value>::word);
    return key == keys.end() ? nullptr : &(material.*key->field);
}

/// Takes up to `most` finite numbers from the front of `words` into `values`, and returns how many.
int take_numbers(std::string_view& words, glm::vec3& values, int most) {
    for (int count = 0; count < most; ++count) {
        std::string_view rest = words;
        const std::optional<double> number = text::to_real(text::take_word(rest));
        if (!number || !(std::abs(*number) < 1e30)) {
            return count;
        }
        values[count] = static_cast<float>(*number);
        words = rest;
    }
    return most;
}

/// Takes the arguments of `option` from `words`. False where it is no option, but part of the file's name.
bool take_option(std::string_view option, std::string_view& words, MtlMap& map) {
    static constexpr std::array<std::string_view, 8> ignored{"-blendu", "-blendv", "-cc",         "-type",
                                                             "-texres", "-boost",  "-colorspace", "-colourspace"};
    glm::vec3 values(option == "-s" || option == "-bm" ? 1.0F : 0.0F);
    if (option == "-s" || option == "-o" || option == "-t" || option == "-mm") {
        take_numbers(words, values, 3);
        map.scale = option == "-s" ? glm::vec2(values) : map.scale;
        map.offset = option == "-o" ? glm::vec2(values) : map.offset;
    } else if (option == "-bm") {
        take_numbers(words, values, 1);
        map.bump_multiplier = values.x;
    } else if (option == "-clamp") {
        map.clamp = text::is_keyword(text::take_word(words), "on");
    } else if (option == "-imfchan") {
        const std::size_t channel = std::string_view("rgbm").find(text::take_word(words));
        map.channel = channel < 4 ? std::optional(static_cast<int>(channel)) : std::nullopt;
    } else if (std::ranges::count(ignored, option) > 0) {
        text::take_word(words);
    } else {
        return false;
    }
    return true;
}

/// Options may stand before and after the name, which may hold blanks.
MtlMap parse_map(std::string_view words, std::string place) {
    MtlMap map{.place = std::move(place)};
    std::string_view name;
    for (std::string_view word = text::take_word(words); !word.empty(); word = text::take_word(words)) {
        if (!take_option(word, words, map)) {
            name = {name.empty() ? word.data() : name.data(), word.data() + word.size()};
        }
    }
    map.file = name;
    return map;
}

/// Returns what is wrong with the statement, or nothing.
std::string_view set_property(MtlMaterial& material, std::string_view keyword, std::string_view words,
                              const text::Reader& reader) {
    if (material.from_blender && (keyword == "map_ns" || keyword == "map_refl" || keyword == "refl")) {
        keyword = keyword == "map_ns" ? "map_pr" : "map_pm";
    }
    glm::vec3 values(0.0F);
    if (MtlMap* map = field_of(material, map_keys, keyword)) {
        *map = parse_map(words, reader.place());
    } else if (std::optional<glm::vec3>* colour = field_of(material, colour_keys, keyword)) {
        const int count = take_numbers(words, values, 3);
        if (count != 1 && count != 3) {
            return "is no RGB colour";
        }
        *colour = count == 1 ? glm::vec3(values.x) : values;
    } else if (std::optional<float>* number = field_of(material, number_keys, keyword)) {
        words.remove_prefix(words.starts_with("-halo") ? 5 : 0);
        if (take_numbers(words, values, 1) == 0) {
            return "holds no number";
        }
        *number = values.x;
    } else if (keyword.starts_with("map_") || keyword == "disp" || keyword == "decal" || keyword == "refl") {
        return "is a map that a metallic-roughness material has no place for";
    } else if (keyword == "ps" || keyword == "pc" || keyword == "aniso") {
        return take_numbers(words, values, 1) > 0 && values.x > 0 ? "is sheen, clear coat or anisotropy" : "";
    }
    return "";
}

} // namespace

std::vector<MtlMaterial> parse_mtl(std::string_view text, const std::string& file_name) {
    constexpr std::size_t most_warnings_each = 8;
    constexpr std::size_t most_materials = 1U << 18U;
    const bool from_blender = text.starts_with("# Blender");
    std::vector<MtlMaterial> materials;
    text::Reader reader(text, file_name);
    while (!reader.at_end() && materials.size() <= most_materials) {
        const std::string_view word = reader.word();
        const std::string keyword = lower_case(word);
        std::string line(reader.rest_of_line());
        // A backslash with no blank before it ends a path, and continues nothing.
        while ((line.ends_with(" \\") || line == "\\") && !keyword.starts_with('#') && !reader.at_end()) {
            line.pop_back();
            line += reader.rest_of_line();
        }
        const std::string_view words = name_in(line);
        if (keyword == "newmtl") {
            materials.push_back({.name = std::string(words), .place = reader.place(), .from_blender = from_blender});
        } else if (!materials.empty()) {
            MtlMaterial& material = materials.back();
            const std::string_view fault = set_property(material, keyword, words, reader);
            if (!fault.empty() && material.warnings.size() < most_warnings_each) {
                warn(material.warnings, WarningKind::left_out, "{}: {} {}; leaving it out", reader.place(),
                     text::excerpt(word), fault);
            }
        }
    }
    return materials;
}

} // namespace sinew::obj
