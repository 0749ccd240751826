// What a material shows in place of a texture that it cannot have.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// Factors that multiply a texture are most often 1, which alone would make a dull, dark metal, or a glow all over.
inline void stand_in_for(Material& material, Texture Material::*lost) {
    if (lost == &Material::metallic_roughness_texture) {
        material.metallic = 0;
        material.roughness *= Material{}.roughness;
    } else if (lost == &Material::emissive_texture) {
        material.emissive = glm::vec3(0.0F);
    }
}

} // namespace sinew
