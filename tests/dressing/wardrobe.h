// Props and garments for the test bodies, whose hips are 0.93 high and whose shoulders are 1.43.
#pragma once

#include "motion/retargeting/bodies.h"
#include "support/scenes.h"

#include <sinew/dressing.h>

#include <cmath>

namespace sinew::test {

/// The wall of a cone from `from` to `to`, or the part of it that goes `turns` of the way round, about its back.
inline Scene cone(const std::string& name, const glm::vec3& from, const glm::vec3& to, const glm::vec2& radii,
                  float turns = 1) {
    constexpr std::uint32_t columns = 16;
    constexpr std::uint32_t rows = 8;
    const glm::vec3 side = glm::normalize(glm::cross(from - to, z_axis));
    Primitive wall;
    for (std::uint32_t corner = 0; corner < (rows + 1) * (columns + 1); ++corner) {
        const std::uint32_t row = corner / (columns + 1);
        const std::uint32_t column = corner % (columns + 1);
        const float down = static_cast<float>(row) / rows;
        const float angle = glm::radians(180 + 360 * turns * (static_cast<float>(column) / columns - 0.5F));
        wall.positions.push_back(glm::mix(from, to, down) + glm::mix(radii.x, radii.y, down) *
                                                                (side * std::sin(angle) + z_axis * std::cos(angle)));
        if (row < rows && column < columns) {
            const std::uint32_t under = corner + columns + 1;
            wall.indices.insert(wall.indices.end(), {corner, under, under + 1, corner, under + 1, corner + 1});
        }
    }
    return {.nodes = {{.name = name, .mesh = 0}}, .meshes = {{name, {wall}}}};
}

inline Scene staff(float length = 0.9F) {
    return cone("Staff", -0.1F * y_axis, length * y_axis, {0.015F, 0.015F});
}

inline Scene flared_skirt() {
    return cone("Skirt", y_axis, 0.55F * y_axis, {0.15F, 0.3F});
}

/// The vertices of the mesh of that name, at a moment of the first clip or in the default pose.
inline std::vector<glm::vec3> vertices_of(const Scene& scene, std::string_view mesh, float time = -1) {
    Pose pose = default_pose(scene);
    if (time >= 0) {
        sample(scene, scene.clips.at(0), time, pose);
    }
    for (const Mesh& each : posed(scene, pose).meshes) {
        if (each.name == mesh) {
            return each.primitives[0].positions;
        }
    }
    ADD_FAILURE() << "no mesh " << mesh;
    return {glm::vec3(0)};
}

inline Bounds box_of(const std::vector<glm::vec3>& points) {
    Bounds box;
    for (const glm::vec3& point : points) {
        box.add(point);
    }
    return box;
}

} // namespace sinew::test
