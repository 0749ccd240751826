// The arithmetic of made normals, for many faces at once.
#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

namespace sinew {

/// Faces that have the same number of corners, from three up.
struct FaceList {
    const std::uint32_t* corners; ///< Each is an index of a position.
    std::size_t stride;           ///< From one of those to the next.
    std::size_t size;             ///< Corners a face.
    std::size_t count;
};

/// Writes each face's normal, which is zero where it has no area. Unless `angles` is null, it gets each corner's angle,
/// which is within 3e-6 and never 0. It works in doubles, so that no size overflows and a sliver has its true
/// direction.
void measure_faces(std::span<const glm::vec3> positions, const FaceList& faces, glm::vec3* normals, float* angles);

/// The normal for a sum of faces' normals, each times an angle.
[[nodiscard]] inline glm::vec3 mean_direction(const glm::vec3& sum) {
    const float squared = sum.x * sum.x + sum.y * sum.y + sum.z * sum.z;
    return squared > 1e-30F ? sum / std::sqrt(squared) : glm::vec3(0, 1, 0);
}

/// The faces about one position, where they are few. A place without a face has a zero normal.
struct SmallFan {
    static constexpr std::size_t most = 8;

    std::array<std::array<float, most>, 3> normals; ///< By axis.
    std::array<float, most> angles;
    std::array<std::array<std::uint32_t, most>, 2> far_ends; ///< Of each face's two edges there.
};

/// Replaces each face's normal by that of its smooth side: the faces that soft edges join to it. An edge is soft where
/// the cosine between its faces is at least `soft`. A fan of only one side gets zeros.
void shade_fans(std::span<SmallFan> fans, float soft);

} // namespace sinew
