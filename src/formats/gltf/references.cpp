#include "formats/gltf/references.h"

#include "platform/unicode.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace sinew::gltf {
namespace {

using Value = nlohmann::json;

/// A path leads from an extension to a number. "*" is every item or member. Where the thing that is numbered is gone,
/// the step that ends in "!" is removed, or without one the whole extension.
struct Reference {
    std::string_view extension;
    std::string_view path;
    std::optional<List> list; ///< Without one, that of the item that has the extension.
};

// A VRM's humanoid map, and the order of a VRM 0.x's materials, are rebuilt in vrm.cpp.
constexpr std::array known_references = std::to_array<Reference>({
    {"EXT_lights_image_based", "light", List::file},
    {"EXT_lights_image_based", "lights/*/specularImages/*/*", List::images},
    {"EXT_mesh_features", "featureIds/*/propertyTable", List::file},
    {"EXT_structural_metadata", "propertyAttributes/*", List::file},
    {"EXT_structural_metadata", "propertyTables/*/properties/*/arrayOffsets", List::views},
    {"EXT_structural_metadata", "propertyTables/*/properties/*/stringOffsets", List::views},
    {"EXT_structural_metadata", "propertyTables/*/properties/*/values", List::views},
    {"EXT_structural_metadata", "propertyTextures/*/properties/*/index", List::textures},
    {"KHR_lights_punctual", "light", List::file},
    {"KHR_materials_variants", "mappings/*!/material", List::materials},
    {"KHR_materials_variants", "mappings/*/variants/*", List::file},
    {"KHR_xmp_json_ld", "packet", List::file},
    {"MSFT_lod", "ids/*", std::nullopt},
    {"VRM", "blendShapeMaster/blendShapeGroups/*/binds/*!/mesh", List::meshes},
    {"VRM", "firstPerson/firstPersonBone!", List::nodes},
    {"VRM", "firstPerson/meshAnnotations/*!/mesh", List::meshes},
    {"VRM", "materialProperties/*/textureProperties/*!", List::textures},
    {"VRM", "meta/texture!", List::textures},
    {"VRM", "secondaryAnimation!/boneGroups/*/bones/*", List::nodes},
    {"VRM", "secondaryAnimation!/boneGroups/*/center", List::nodes},
    {"VRM", "secondaryAnimation!/colliderGroups/*/node", List::nodes},
    {"VRMC_node_constraint", "constraint/*/source", List::nodes},
    {"VRMC_springBone", "colliders/*/node", List::nodes},
    {"VRMC_springBone", "springs/*!/joints/*/node", List::nodes},
    {"VRMC_springBone", "springs/*/center!", List::nodes},
    {"VRMC_vrm", "expressions/*/*/materialColorBinds/*!/material", List::materials},
    {"VRMC_vrm", "expressions/*/*/morphTargetBinds/*!/node", List::nodes},
    {"VRMC_vrm", "expressions/*/*/textureTransformBinds/*!/material", List::materials},
    {"VRMC_vrm", "firstPerson/meshAnnotations/*!/node", List::nodes},
    {"VRMC_vrm", "meta/thumbnailImage!", List::images},
    {"VRMC_vrm_animation", "expressions/*/*!/node", List::nodes},
    {"VRMC_vrm_animation", "lookAt!/node", List::nodes},
});

/// Extensions, and the paths to their lengths.
constexpr std::array known_lengths = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"KHR_lights_punctual", "lights/*/range"},
    {"KHR_materials_volume", "attenuationDistance"},
    {"KHR_materials_volume", "thicknessFactor"},
    {"VRM", "firstPerson/firstPersonBoneOffset"},
    {"VRM", "secondaryAnimation/boneGroups/*/gravityPower"},
    {"VRM", "secondaryAnimation/boneGroups/*/hitRadius"},
    {"VRM", "secondaryAnimation/boneGroups/*/stiffiness"},
    {"VRM", "secondaryAnimation/colliderGroups/*/colliders"},
    {"VRMC_springBone", "colliders/*/shape"},
    {"VRMC_springBone", "springs/*/joints/*/gravityPower"},
    {"VRMC_springBone", "springs/*/joints/*/hitRadius"},
    {"VRMC_springBone", "springs/*/joints/*/stiffness"},
    {"VRMC_springBone_extended_collider", "shape/capsule"},
    {"VRMC_springBone_extended_collider", "shape/plane/offset"},
    {"VRMC_springBone_extended_collider", "shape/sphere"},
    {"VRMC_vrm", "lookAt/offsetFromHeadBone"},
    {"VRMC_vrm_animation", "lookAt/offsetFromHeadBone"},
});

/// Words that, in the key of a whole number in an unknown extension, suggest a reference.
constexpr std::array telling_words = std::to_array<std::pair<std::string_view, List>>({
    {"accessor", List::accessors},
    {"animation", List::animations},
    {"attributes", List::accessors},
    {"bone", List::nodes},
    {"bufferview", List::views},
    {"camera", List::cameras},
    {"image", List::images},
    {"indices", List::accessors},
    {"joint", List::nodes},
    {"material", List::materials},
    {"mesh", List::meshes},
    {"node", List::nodes},
    {"sampler", List::samplers},
    {"skeleton", List::nodes},
    {"skin", List::skins},
    {"texture", List::textures},
});

/// Removes the items or members for which `stays(key, value)` is false. Returns whether there were any.
template <typename Stays>
bool sift(Value& container, const Stays& stays) {
    Value rest = container.is_array() ? Value::array() : Value::object();
    const std::size_t before = container.size();
    for (auto item = container.begin(); item != container.end(); ++item) {
        const std::string key = container.is_array() ? "" : item.key();
        if (stays(key, *item)) {
            (rest.is_array() ? rest.emplace_back() : rest[key]) = std::move(*item);
        }
    }
    container = std::move(rest);
    return container.size() < before;
}

/// Calls `visit` on each value at the end of `path`. Where that returns false, the step with "!" is removed, and then
/// whatever that leaves empty. Returns false where `value` itself must go.
bool follow(Value& value, std::string_view path, const std::function<bool(Value&)>& visit) {
    if (path.empty()) {
        return visit(value);
    }
    if (!value.is_structured()) {
        return true;
    }
    std::string_view step = path.substr(0, path.find('/'));
    const std::string_view rest = path.substr(std::min(path.size(), step.size() + 1));
    const bool is_removable = path.find('!') != std::string_view::npos;
    step.remove_suffix(step.ends_with('!') ? 1 : 0);
    const bool lost = sift(value, [&](const std::string& key, Value& item) {
        return (step != "*" && step != key) || follow(item, rest, visit);
    });
    return !lost || (is_removable && !value.empty());
}

/// Exporters write -1 for none, which is no reference.
std::optional<std::size_t> referent_of(const Value& value) {
    const double number = value.is_number() ? value.get<double>() : -1;
    return number >= 0 && number < 0x1p53 && number == std::floor(number)
               ? std::optional(static_cast<std::size_t>(number))
               : std::nullopt;
}

class Mender {
public:
    Mender(List owner, const Mending& mending) : owner_(owner), mending_(mending) {}

    /// What holds in any part of a file: a texture is an "index" under a key that ends in "texture".
    void mend(Value& value) const {
        if (!value.is_structured()) {
            return;
        }
        sift(value, [this](const std::string& key, Value& item) {
            if (key == "extras") {
                return true;
            }
            if (key == "extensions" && item.is_object()) {
                sift(item, [this](const std::string& name, Value& content) { return mend_extension(name, content); });
                return !item.empty();
            }
            if (item.is_object() && item.contains("index") && lower_case(key).ends_with("texture") &&
                !renumber(item["index"], List::textures)) {
                mending_.dropped(key);
                return false;
            }
            mend(item);
            return true;
        });
    }

private:
    bool renumber(Value& value, List list) const {
        const std::optional<std::size_t> old = referent_of(value);
        const Index now = old ? mending_.number(list, *old) : none;
        value = now == none ? value : Value(now);
        return !old || now != none;
    }

    /// Whether a number, or any in an array or object of them, still means in `list` what it did.
    [[nodiscard]] bool still_holds(const Value& value, List list) const {
        const auto holds = [&](const Value& number) {
            const std::optional<std::size_t> old = referent_of(number);
            return !old || *old >= mending_.counts[static_cast<std::size_t>(list)] ||
                   mending_.number(list, *old) == static_cast<Index>(*old);
        };
        return value.is_structured() ? std::all_of(value.begin(), value.end(), holds) : holds(value);
    }

    /// In an unknown extension, only "bufferView" is sure enough to be renumbered.
    bool survives_unknown(Value& value) const {
        for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
            const std::string key = value.is_object() ? lower_case(item.key()) : "";
            const auto moved = [&](const auto& word) {
                return key.find(word.first) != std::string::npos && !still_holds(*item, word.second);
            };
            if (key == "extras" || key == "extensions" || (key.ends_with("texture") && item->contains("index"))) {
                continue;
            }
            if (key == "bufferview" ? !renumber(*item, List::views)
                                    : std::ranges::any_of(telling_words, moved) || !survives_unknown(*item)) {
                return false;
            }
        }
        return true;
    }

    bool mend_extension(const std::string& name, Value& extension) const {
        bool stays = is_known(name) || survives_unknown(extension);
        for (const Reference& reference : known_references) {
            bool whole = true;
            const auto visit = [&](Value& number) {
                const bool found = renumber(number, reference.list.value_or(owner_));
                whole = whole && found;
                return found;
            };
            stays = stays && (reference.extension != name || follow(extension, reference.path, visit));
            if (stays && !whole) {
                mending_.dropped(name + " " +
                                 std::string(reference.path.substr(0, reference.path.find_first_of("/!"))));
            }
        }
        if (!stays) {
            mending_.dropped(name);
            return false;
        }
        for (const auto& [holder, path] : known_lengths) {
            if (holder == name) {
                follow(extension, path, [this](Value& length) {
                    scale_lengths(length, mending_.scale);
                    return true;
                });
            }
        }
        mend(extension);
        return true;
    }

    List owner_;
    const Mending& mending_;
};

} // namespace

bool is_unpacked(std::string_view extension) {
    constexpr std::array<std::string_view, 5> unpacked{"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                                                       "KHR_draco_mesh_compression", "KHR_mesh_quantization",
                                                       "KHR_meshopt_compression"};
    return std::ranges::count(unpacked, extension) > 0;
}

bool is_known(std::string_view extension) {
    // These refer to nothing but textures, or are mended where they are written.
    constexpr std::array<std::string_view, 6> families{"EXT_texture_", "KHR_animation_pointer", "KHR_materials_",
                                                       "KHR_node_",    "KHR_texture_",          "VRMC_"};
    return is_unpacked(extension) || std::ranges::count(known_references, extension, &Reference::extension) > 0 ||
           std::ranges::any_of(families, [extension](std::string_view start) { return extension.starts_with(start); });
}

void mend_references(nlohmann::json& kept, List list, const Mending& mending) {
    Mender(list, mending).mend(kept);
}

void scale_lengths(nlohmann::json& value, float factor) {
    if (value.is_number() && factor != 1) {
        value = value.get<double>() * factor;
    }
    for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
        scale_lengths(*item, factor);
    }
}

} // namespace sinew::gltf
