// Deforming vertices on the CPU, and cutting a skinned mesh into batches of few joints.
#pragma once

#include <sinew/scene.h>

#include <span>
#include <vector>

namespace sinew {

/// The vertices to deform. Each span but `positions` and `influences` may be empty.
struct SkinnedMesh {
    std::span<const glm::vec3> positions{};
    std::span<const glm::vec3> normals{};
    std::span<const glm::vec4> tangents{};
    std::span<const Influences> influences{};
    std::span<const Influences> extra_influences{};
};

/// Where deformed vertices go. An empty span is skipped; any other has one entry a vertex, as has its source.
struct SkinnedVertices {
    std::span<glm::vec3> positions{};
    std::span<glm::vec3> normals{};
    std::span<glm::vec4> tangents{};
};

[[nodiscard]] SkinnedMesh skinned_mesh(const Primitive& primitive);

/// Adds the primitive's morph targets, one weight each, to its vertices. Normals and tangents come out of unit length.
void morph(const Primitive& primitive, std::span<const float> weights, SkinnedVertices out);

/// Blends `palette` by each vertex's weights, with SIMD chosen at run time. `out` may not alias `mesh`.
/// Normals and tangents come out of unit length, and normals stay right under non-uniform scale.
void skin(const SkinnedMesh& mesh, std::span<const Affine> palette, SkinnedVertices out);

/// A joint's transform for dual quaternion skinning: `stretch` first, then the rigid motion.
struct DualQuaternion {
    glm::quat real{1.0F, 0.0F, 0.0F, 0.0F};
    glm::quat dual{0.0F, 0.0F, 0.0F, 0.0F};
    glm::mat3 stretch{1.0F}; ///< Scale, shear and mirror, which are blended linearly.
};

[[nodiscard]] DualQuaternion to_dual_quaternion(const Affine& affine);

/// As `skin` above, but keeps the volume at a twisted joint.
void skin(const SkinnedMesh& mesh, std::span<const DualQuaternion> palette, SkinnedVertices out);

/// Part of a primitive that uses few joints.
struct Batch {
    std::vector<std::uint16_t> joints{};   ///< Positions in the skin. The batch's influences are positions in this.
    Primitive primitive{};                 ///< With only the vertices that it uses.
    std::vector<std::uint32_t> vertices{}; ///< For each of those, its index in the source primitive.
    std::size_t source = 0;                ///< The source primitive's position in its mesh.
};

struct Partition {
    std::vector<Batch> batches{};
    float largest_loss = 0.0F; ///< The largest share of its weight that any vertex gave up.
};

/// Cuts a skinned mesh into batches of at most `max_joints` (3 or more) joints. A triangle that needs more loses its
/// least weights, alike in every copy of a vertex, so no crack opens.
[[nodiscard]] Partition partition(const Mesh& mesh, int max_joints);

/// Splits each skin of more than `max_joints` joints, and its meshes, for an engine with a small palette. Returns the
/// largest share of its weight that any vertex gave up.
float limit_joints(Scene& scene, int max_joints);

} // namespace sinew
