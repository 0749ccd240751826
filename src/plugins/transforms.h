// Vectors and transforms between the scene's types and plugin.h's.
#pragma once

#include <sinew/plugin.h>
#include <sinew/transform.h>

namespace sinew::plugins {

[[nodiscard]] inline glm::vec3 vec3_of(const float* v) {
    return {v[0], v[1], v[2]};
}

[[nodiscard]] inline SinewTransform to_plugin(const Transform& t) {
    return {{t.translation.x, t.translation.y, t.translation.z},
            {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w},
            {t.scale.x, t.scale.y, t.scale.z}};
}

[[nodiscard]] inline Transform from_plugin(const SinewTransform& t) {
    return {vec3_of(t.translation), {t.rotation[3], t.rotation[0], t.rotation[1], t.rotation[2]}, vec3_of(t.scale)};
}

} // namespace sinew::plugins
