#include "animation/skin_scalar.h"

#include "platform/fail.h"
#include "scene/geometry.h"

namespace sinew {

SkinnedMesh skinned_mesh(const Primitive& primitive) {
    return {primitive.positions, primitive.normals, primitive.tangents, primitive.influences,
            primitive.extra_influences};
}

void check_spans(const SkinnedMesh& mesh, const SkinnedVertices& out) {
    const std::size_t count = mesh.positions.size();
    const auto fits = [count](const auto& target, const auto& source) {
        return target.empty() || (target.size() == count && source.size() == count);
    };
    if (mesh.influences.size() != count || !fits(mesh.extra_influences, mesh.influences) ||
        !fits(out.positions, mesh.positions) || !fits(out.normals, mesh.normals) ||
        !fits(out.tangents, mesh.tangents)) {
        fail(ErrorKind::bad_argument, "skinning needs one entry for each of {} vertices in every span", count);
    }
}

void transform_vertex(const SkinnedMesh& mesh, std::size_t vertex, const Affine& transform,
                      const SkinnedVertices& out) {
    const glm::vec3 x(transform.rows[0]);
    const glm::vec3 y(transform.rows[1]);
    const glm::vec3 z(transform.rows[2]);
    if (!out.positions.empty()) {
        out.positions[vertex] = transform_point(transform, mesh.positions[vertex]);
    }
    const float handedness = glm::dot(x, glm::cross(y, z)) < 0 ? -1.0F : 1.0F;
    if (!out.normals.empty()) {
        // The cofactors are the inverse transpose, but for a factor whose size normalising removes.
        const glm::vec3& n = mesh.normals[vertex];
        const glm::vec3 turned(glm::dot(glm::cross(y, z), n), glm::dot(glm::cross(z, x), n),
                               glm::dot(glm::cross(x, y), n));
        out.normals[vertex] = unit_or(turned * handedness, n);
    }
    if (!out.tangents.empty()) {
        const glm::vec3 t(mesh.tangents[vertex]);
        out.tangents[vertex] = {unit_or({glm::dot(x, t), glm::dot(y, t), glm::dot(z, t)}, t),
                                mesh.tangents[vertex].w * handedness};
    }
}

void skin_scalar(const SkinnedMesh& mesh, std::span<const Affine> palette, const SkinnedVertices& out) {
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        Affine sum{{glm::vec4(0.0F), glm::vec4(0.0F), glm::vec4(0.0F)}};
        for_each_influence(mesh, vertex, [&](std::size_t joint, float weight) {
            for (std::size_t row = 0; row < 3; ++row) {
                sum.rows[row] += weight * palette[joint].rows[row];
            }
        });
        transform_vertex(mesh, vertex, sum, out);
    }
}

} // namespace sinew
