// A person in one closed skin, as a scanner or an image-to-3D tool makes it.
#pragma once

#include <sinew/rig.h>

namespace sinew::test {

/// The left side's. The right is its mirror image.
struct Attitude {
    glm::vec3 elbow{0.42F, 1.3F, -0.01F};
    glm::vec3 wrist{0.62F, 1.17F, 0};
    glm::vec3 fingertips{0.72F, 1.1F, 0};
    float stance = 0.13F; ///< From the midline to a knee and an ankle.
    bool robed = false;
};

inline constexpr glm::vec2 arm_texel(0.25F, 0.25F);
inline constexpr glm::vec2 body_texel(0.75F, 0.75F);

/// About 1.8 high. Its vertices have the texel of the part that they lie on, and a morph target lifts them all by 1.
[[nodiscard]] Scene statue(const Attitude& attitude);

/// With a marker for each joint of its limbs.
[[nodiscard]] RigOptions options_for(const Attitude& attitude);

} // namespace sinew::test
