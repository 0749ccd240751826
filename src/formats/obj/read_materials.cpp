// From MTL's Phong and PBR keys to metallic-roughness materials.
#include "formats/obj/map_packer.h"
#include "formats/obj/materials.h"
#include "formats/obj/mtl.h"
#include "formats/textures.h"
#include "platform/fail.h"
#include "platform/unicode.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

namespace sinew::obj {
namespace {

/// The materials of all of a model's libraries. Of two with one name, the first counts.
class Libraries {
public:
    Libraries(SideFiles& files, std::span<const Reference> named, Warnings& warnings)
        : side_files_(files), warnings_(warnings) {
        const std::filesystem::path& model = files.model();
        std::set<std::string_view> seen;
        for (const Reference& library : named) {
            if (seen.insert(library.name).second && !add_all(library.name)) {
                warn(warnings, WarningKind::missing_file, "{}:{}: material library {} not found", to_utf8(model),
                     library.line, text::excerpt(library.name));
            }
        }
        if (files_.empty()) { // A model is often renamed together with its library.
            add(to_utf8(model.stem()) + ".mtl");
        }
        explains_gaps_ = !named.empty() && files_.empty();
    }

    struct Entry {
        MtlMaterial material;
        std::filesystem::path file;
    };

    [[nodiscard]] const Entry* find(std::string_view name) const {
        for (const std::string& key : {std::string(name), loose_key(name)}) {
            if (const auto found = by_name_.find(key); found != by_name_.end()) {
                return found->second;
            }
        }
        return nullptr;
    }

    /// Whether a warning already says why no material is found.
    [[nodiscard]] bool explains_gaps() const { return explains_gaps_; }

private:
    /// Forgives letter case, quotes, underscores for blanks and a comment.
    static std::string loose_key(std::string_view name) {
        std::string key = lower_case(valid_utf8(text::trimmed(name.substr(0, name.find(" #")))));
        std::erase(key, '"');
        return "\n" + text::plain_name(key, " ");
    }

    /// The text is one name with blanks in it, or several names.
    bool add_all(std::string_view names) {
        if (add(names)) {
            return true;
        }
        bool all_found = true;
        const char* start = nullptr;
        for (std::string_view word = text::take_word(names); !word.empty(); word = text::take_word(names)) {
            start = start != nullptr ? start : word.data();
            const std::string lower = lower_case(word);
            if (lower.ends_with(".mtl") || lower.ends_with(".mtl\"") || names.empty()) {
                all_found = add({start, word.data() + word.size()}) && all_found;
                start = nullptr;
            }
        }
        return all_found;
    }

    bool add(std::string_view name) {
        const std::optional<std::filesystem::path> file = side_files_.find(name, side_files_.model());
        try {
            if (file && files_.insert(file->lexically_normal()).second) {
                for (MtlMaterial& material : parse_mtl(text::normalised(side_files_.read(*file)), to_utf8(*file))) {
                    const Entry& entry = entries_.emplace_back(Entry{std::move(material), *file});
                    by_name_.emplace(entry.material.name, &entry);
                    by_name_.emplace(loose_key(entry.material.name), &entry);
                }
            }
        } catch (const Error& error) {
            warn(warnings_, WarningKind::missing_file, "{}", error.what());
        }
        return file.has_value();
    }

    SideFiles& side_files_;
    Warnings& warnings_;
    std::set<std::filesystem::path> files_;
    std::deque<Entry> entries_;
    std::map<std::string, const Entry*> by_name_;
    bool explains_gaps_ = false;
};

float roughness_of(const MtlMaterial& source) {
    if (source.roughness) {
        return *source.roughness;
    }
    if (source.specular == glm::vec3(0.0F) || source.illumination.value_or(2) < 2) {
        return 1;
    }
    if (!source.exponent) {
        return Material().roughness;
    }
    // A Blinn-Phong lobe is as wide as a microfacet one where alpha squared is 2 / (Ns + 2) (Walter et al. 2007).
    const float exponent = std::max(*source.exponent, 0.0F);
    return source.from_blender ? 1 - std::sqrt(exponent / 1000) : std::pow(2 / (exponent + 2), 0.25F);
}

Material convert(const MtlMaterial& source, MapPacker& packer, Warnings& warnings) {
    Material material;
    glm::vec3 diffuse = glm::max(source.diffuse.value_or(glm::vec3(1.0F)), 0.0F);
    diffuse /= std::max({diffuse.x, diffuse.y, diffuse.z}) > 10 ? 255.0F : 1.0F; // Some write bytes.
    material.base_colour = {glm::min(diffuse, 1.0F), 1};
    material.roughness = std::clamp(roughness_of(source), 0.0F, 1.0F);
    material.metallic = std::clamp(source.metallic.value_or(0), 0.0F, 1.0F);
    material.emissive = glm::max(source.emissive.value_or(glm::vec3(0.0F)), 0.0F);
    packer.add_textures(source, material);
    if (!source.emissive_map.file.empty() && material.emissive_texture.image == none) {
        material.emissive = glm::vec3(0.0F);
    } else if (material.emissive_texture.image != none && material.emissive == glm::vec3(0.0F)) {
        material.emissive = glm::vec3(1.0F);
    }
    material.unlit = source.illumination == 0.0F && material.base_colour_texture.image != none;

    // Exporters disagree on which way d and Tr count, and none means a material that cannot be seen. MeshLab writes
    // "Tr 1" into every file.
    const float opacity = source.dissolve.value_or(1 - source.transparency.value_or(0));
    if (opacity > 0 && opacity < 1) {
        material.base_colour.w = opacity;
        material.alpha_mode = AlphaMode::blend;
    } else if (opacity <= 0 && source.dissolve && source.dissolve_map.file.empty()) {
        warn(warnings, WarningKind::repaired, "{}: material {} has \"d 0\", which would hide it; taking it as opaque",
             source.place, text::excerpt(source.name));
    }
    material.double_sided = material.alpha_mode != AlphaMode::opaque; // Leaves, hair and panes are single sheets.
    return material;
}

/// Those that were only packed into others.
void drop_unused_images(Scene& scene) {
    std::vector<Index> places(scene.images.size(), none);
    std::vector<Image> used;
    for (Material& material : scene.materials) {
        for (const auto slot : material_textures) {
            Index& image = (material.*slot).image;
            if (image != none && places[image] == none) {
                places[image] = static_cast<Index>(used.size());
                used.push_back(std::move(scene.images[image]));
            }
            image = image != none ? places[image] : none;
        }
    }
    scene.images = std::move(used);
}

} // namespace

void add_materials(Scene& scene, SideFiles& files, std::span<const Reference> libraries,
                   std::span<const Reference> used) {
    if (libraries.empty() && used.empty()) {
        return;
    }
    const Libraries found(files, libraries, scene.warnings);
    std::map<std::filesystem::path, MapPacker> packers;
    std::vector<Reference> missing;
    for (const Reference& reference : used) {
        Material material;
        if (const Libraries::Entry* entry = found.find(reference.name)) {
            material =
                convert(entry->material, packers.try_emplace(entry->file, scene, files, entry->file).first->second,
                        scene.warnings);
            scene.warnings.insert(scene.warnings.end(), entry->material.warnings.begin(),
                                  entry->material.warnings.end());
        } else if (!found.explains_gaps()) {
            missing.push_back(reference);
        }
        material.name = reference.name;
        scene.materials.push_back(std::move(material));
    }
    if (!missing.empty()) {
        warn(scene.warnings, WarningKind::guessed, "{}:{}: no library defines material {}{}; taking plain white",
             to_utf8(files.model()), missing[0].line, text::excerpt(missing[0].name),
             missing.size() > 1 ? fmt::format(" or {} more", missing.size() - 1) : "");
    }
    drop_unused_images(scene);
}

} // namespace sinew::obj
