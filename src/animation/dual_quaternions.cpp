// Dual quaternion skinning, with scale and shear blended apart (Kavan, Collins, Žára and O'Sullivan 2008).
#include "animation/skin_scalar.h"

#include <glm/matrix.hpp>

namespace sinew {

DualQuaternion to_dual_quaternion(const Affine& affine) {
    const glm::mat4 matrix = to_matrix(affine);
    const glm::quat real = to_transform(matrix).rotation;
    return {real, glm::quat(0.0F, translation(affine)) * real * 0.5F,
            glm::transpose(glm::mat3_cast(real)) * glm::mat3(matrix)};
}

void skin(const SkinnedMesh& mesh, std::span<const DualQuaternion> palette, SkinnedVertices out) {
    check_spans(mesh, out);
    const glm::quat zero(0, 0, 0, 0);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const glm::quat& strongest = palette[mesh.influences[vertex].joints[0]].real;
        DualQuaternion sum{zero, zero, glm::mat3(0.0F)};
        for_each_influence(mesh, vertex, [&](std::size_t joint, float weight) {
            const DualQuaternion& motion = palette[joint];
            const float shorter_way = glm::dot(motion.real, strongest) < 0 ? -weight : weight;
            sum.real += motion.real * shorter_way;
            sum.dual += motion.dual * shorter_way;
            sum.stretch += motion.stretch * weight;
        });
        const float length = glm::length(sum.real);
        const glm::quat real = sum.real / length;
        const glm::quat shift = sum.dual * glm::conjugate(real) * (2 / length);
        glm::mat4 matrix(glm::mat3_cast(real) * sum.stretch);
        matrix[3] = {shift.x, shift.y, shift.z, 1};
        transform_vertex(mesh, vertex, to_affine(matrix), out);
    }
}

} // namespace sinew
