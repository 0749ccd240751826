// Shader variants. One body serves both back ends, and a set of features picks its parts.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace sinew::drawing {

/// A sum of the features below.
using Program = std::uint32_t;

namespace feature {
inline constexpr Program indexed = 1U << 0U;
inline constexpr Program dual_quaternion = 1U << 1U;
inline constexpr Program geometry_blend = 1U << 2U;
inline constexpr Program eight_influences = 1U << 3U;
inline constexpr Program strokes = 1U << 4U; ///< Lines and points, widened on the screen.
inline constexpr Program vertex_colours = 1U << 5U;
inline constexpr Program heat_map = 1U << 6U; ///< The vertex colour's red is a weight.
inline constexpr Program base_map = 1U << 7U;
inline constexpr Program surface_maps = 1U << 8U; ///< Metallic-roughness, occlusion and emissive.
inline constexpr Program normal_map = 1U << 9U;
inline constexpr Program lit = 1U << 10U;
inline constexpr Program shadowed = 1U << 11U;
inline constexpr Program heights = 1U << 12U; ///< Draws the shadows' casters.
inline constexpr Program gather = 1U << 13U;
inline constexpr Program blur = 1U << 14U;
inline constexpr Program finish = 1U << 15U;
inline constexpr Program instanced = 1U << 16U; ///< Without skinning, the one matrix comes from the palette too.
inline constexpr Program enlarge = 1U << 17U;

inline constexpr Program palette = indexed | dual_quaternion;
inline constexpr Program textured = base_map | surface_maps | normal_map;
inline constexpr Program screen = gather | blur | finish | enlarge;
} // namespace feature

/// The vertex streams, each from a buffer of its own, so that a primitive's arrays are uploaded as they are.
namespace stream {
enum : std::size_t {
    positions,
    normals,
    tangents,
    colours,
    texcoords0,
    texcoords1,
    joints,
    weights,
    extra_joints,
    extra_weights,
    blend_weights,
    palette_offsets, ///< One value an instance, and not a vertex: its first texel.
    count
};
} // namespace stream

struct StreamLayout {
    Program readers; ///< The features that read it.
    int components;
    int stride;
    int offset = 0;
    bool shorts = false; ///< Normalised 16-bit integers, in place of floats.
};

inline constexpr std::array<StreamLayout, stream::count> stream_layouts{{
    {~Program{0}, 3, 12},
    {feature::lit, 3, 12},
    {feature::normal_map | feature::strokes, 4, 16},
    {feature::vertex_colours, 4, 16},
    {feature::textured, 2, 8},
    {feature::textured, 2, 8},
    {feature::palette, 4, 24, 0, true},
    {feature::palette, 4, 24, 8},
    {feature::eight_influences, 4, 24, 0, true},
    {feature::eight_influences, 4, 24, 8},
    {feature::geometry_blend, 4, 16},
    {feature::instanced, 1, 4},
}};

[[nodiscard]] inline bool reads(Program program, std::size_t index) {
    return index == stream::positions || (program & stream_layouts[index].readers) != 0;
}

/// The texture slots. The first five are in the order of `material_textures`.
namespace slot {
enum : std::size_t { base, surface, normal, occlusion, emissive, shadow, palette, source, count };
} // namespace slot

inline constexpr std::array<const char*, slot::count> slot_names{"base_map",      "surface_map",  "normal_map",
                                                                 "occlusion_map", "emissive_map", "shadow_map",
                                                                 "palette_map",   "source_map"};

enum class ShaderStage { vertex, pixel };

/// The features as macros, then a back end's prelude, then the shared body.
[[nodiscard]] std::string shader_source(Program program, ShaderStage stage, const char* prelude);

} // namespace sinew::drawing
