// An MTL library as it is written.
#pragma once

#include <sinew/error.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>

namespace sinew::obj {

struct MtlMap {
    std::string file;  ///< As spelled. Empty where the material has no such map.
    std::string place; ///< FILE:LINE.
    glm::vec2 offset{0.0F};
    glm::vec2 scale{1.0F};
    bool clamp = false;
    float bump_multiplier = 1;
    std::optional<int> channel; ///< From -imfchan: red, green, blue or alpha.
};

struct MtlMaterial {
    std::string name;
    std::string place;         ///< FILE:LINE.
    bool from_blender = false; ///< Blender gives Ns, map_Ns and map_refl meanings of its own.
    std::optional<glm::vec3> diffuse;
    std::optional<glm::vec3> specular;
    std::optional<glm::vec3> emissive;
    std::optional<float> exponent;
    std::optional<float> dissolve;
    std::optional<float> transparency;
    std::optional<float> illumination;
    std::optional<float> roughness;
    std::optional<float> metallic;
    MtlMap diffuse_map;
    MtlMap ambient_map;
    MtlMap emissive_map;
    MtlMap dissolve_map;
    MtlMap bump_map;
    MtlMap normal_map;
    MtlMap roughness_map;
    MtlMap metallic_map;
    MtlMap occlusion_map;
    Warnings warnings; ///< They matter only if the material is used.
};

/// Never fails: a line that makes no sense becomes a warning of its material.
[[nodiscard]] std::vector<MtlMaterial> parse_mtl(std::string_view text, const std::string& file_name);

} // namespace sinew::obj
