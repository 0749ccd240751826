// Hard-edged solids with texture coordinates.
#pragma once

#include <sinew/scene.h>

namespace sinew::samples {

/// Adds a box with bevelled edges. U runs along its X axis wherever it can.
void add_block(Primitive& target, const glm::mat4& place, const glm::vec3& size, float bevel);

/// Adds the solid that `profile`, as radius and height from the bottom up, sweeps about +Y through `turns` of a circle.
/// It is faceted where it has fewer than eight sides.
void add_lathed(Primitive& target, const glm::mat4& place, const std::vector<glm::vec2>& profile, int sides,
                float turns = 1);

} // namespace sinew::samples
