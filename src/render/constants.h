// The two constant blocks, as shaders/declarations.shader has them. Only `vec4`s, which GLSL and HLSL pack alike.
#pragma once

#include <sinew/transform.h>

namespace sinew::drawing {

/// Shaders work in stage space, in which the model is of unit radius and stands on the origin.
struct PassConstants {
    std::array<glm::vec4, 4> clip{}; ///< Rows from stage space to clip space, whose depth runs from 0 to 1.
    glm::vec4 stage{};               ///< The stage's origin in the scene, and the inverse of its radius.
    glm::vec4 eye{};                 ///< A position and 1, or for an orthographic view the way to the camera and 0.
    glm::vec4 viewport{};            ///< Width and height in pixels, and the pixels in one unit of a stroke's width.
    std::array<glm::vec4, 3> light_directions{}; ///< X, Y and Z of the ways to four lights. The first casts shadows.
    std::array<glm::vec4, 3> light_colours{};    ///< Their red, green and blue.
    std::array<glm::vec4, 3> studio_axes{};      ///< The right, up and front of the room that surfaces reflect.
    std::array<glm::vec4, 2> shadow_uv{};        ///< Rows from stage space to the shadow maps.
    glm::vec4 shadow_shape{};                    ///< Offset along the normal, least depth spread, and the model's size.
    glm::vec4 filter_step{};                     ///< From tap to tap; then, to gather, the moments' and layers' shares.
    std::array<glm::vec4, 5> filter_weights{};   ///< Of a blur's taps from the middle outwards, for each channel.
    std::array<glm::vec4, 3> rays{}; ///< The middle pixel's ray, and its change to the right edge and to the top.
    glm::vec4 background{};          ///< Linear colour and alpha.
    glm::vec4 backdrop{};            ///< X is 1 where the studio's backdrop replaces that colour.
};
static_assert(sizeof(PassConstants) == 30 * sizeof(glm::vec4));

struct DrawConstants {
    std::array<Affine, 4> matrices{}; ///< A rigid mesh's transform, or the four of geometry blending.
    float palette_start = 0.0F;       ///< The skin's first texel, to which each instance adds its own offset.
    float texels_per_joint = 0.0F;
    float pull = 0.0F;   ///< The share of the way to the camera by which vertices move, to win the depth test.
    float facing = 1.0F; ///< -1 for back faces, where a back end must say so.

    float depth_start = 0.0F; ///< The part of the depth buffer's range that the draw uses.
    float depth_extent = 1.0F;
    float stroke_width = 0.0F;
    float stroke_turns = 0.0F; ///< 1 where a stroke follows its tangent, as a line does and a point does not.

    glm::vec4 base_colour{1.0F};
    glm::vec4 emissive{0.0F};

    float metallic = 0.0F;
    float roughness = 1.0F;
    float normal_scale = 1.0F;
    float occlusion_strength = 1.0F;

    float alpha_cutoff = -1.0F;
    float alpha_blends = 0.0F; ///< 1 where what passes the cut-off keeps its alpha.
    float transmission = 0.0F;
    float unused = 0.0F;

    /// For each of `material_textures`, rows from (u, v, 1) to its coordinates. The first's w is the set.
    std::array<std::array<glm::vec4, 2>, 5> texture_transforms{};
};
static_assert(sizeof(DrawConstants) == 28 * sizeof(glm::vec4));

/// Texels in a row of the palette texture. A joint's three or five never straddle two rows.
inline constexpr int palette_width = 1020;

} // namespace sinew::drawing
