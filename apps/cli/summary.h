// The figures that `info` shows.
#pragma once

#include <sinew/anatomy.h>
#include <sinew/faces.h>

namespace sinew::cli {

struct JointRow {
    Index node = none;
    Index parent = none; ///< The nearest ancestor that is a joint.
    int depth = 0;
};

/// Geometry is counted once for each node that draws it.
struct Summary {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    std::size_t lines = 0;
    std::size_t points = 0;
    std::size_t morph_targets = 0;
    int influences = 0;           ///< The most of any vertex.
    Bounds bounds;                ///< In the default pose.
    std::vector<JointRow> joints; ///< Depth first.
    std::vector<JointChain> chains{};
    std::vector<Expression> expressions{};
};

[[nodiscard]] Summary summarise(const Scene& scene);

/// What each of `material_textures` is called.
inline constexpr std::array<const char*, material_textures.size()> texture_roles{"base_colour", "metallic_roughness",
                                                                                 "normal", "occlusion", "emissive"};

/// All that `info` knows of a file, as one line of JSON.
[[nodiscard]] std::string summary_json(const std::string& file, const Scene& scene);

} // namespace sinew::cli
