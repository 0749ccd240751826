// What a material shows in place of a texture that it cannot have.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// For a base colour texture: a neutral grey, or the factor's hue where it has one. The factor is most often white or
/// black, and meant to go unseen.
inline void stand_in_for_colours(Material& material) {
    constexpr float grey = 0.5F;
    const glm::vec3 factor = material.base_colour;
    material.base_colour = {factor == glm::vec3(factor.x) ? glm::vec3(grey) : factor, material.base_colour.a};
}

/// For a metallic-roughness texture. Its factors are most often 1, which alone would make a dull, dark metal.
inline void stand_in_for_finish(Material& material) {
    material.metallic = 0;
    material.roughness *= Material{}.roughness;
}

} // namespace sinew
