// How a prepared mesh lies in memory: in groups, with one vertex in each SIMD lane.
#pragma once

#include <sinew/prepared.h>

namespace sinew {

inline constexpr std::size_t most_lanes = 16;

/// Keeps an array of floats aligned for the widest vector.
struct alignas(most_lanes * sizeof(float)) WidestVector {
    std::array<float, most_lanes> values{};
};

/// Skinning for one instruction set.
struct SkinKernel {
    std::size_t lanes = 1;
    /// Each span of `out` that is in use has room for one group at least.
    void (*run)(const PreparedMesh::Layout& mesh, const Affine* palette, const SkinnedVertices& out) = nullptr;
};

[[nodiscard]] SkinKernel best_skin_kernel();

/// A group has as many vertices as the kernel has lanes, and each of its numbers is one vector. Where the vertices do
/// not fill the last group, it overlaps the one before.
struct PreparedMesh::Layout {
    SkinKernel kernel;
    std::size_t vertex_count = 0;
    std::size_t joint_count = 0;           ///< That a palette must have.
    std::vector<std::uint8_t> pull_counts; ///< For each group, the joints that pull on any of its vertices: at least 1.
    std::vector<std::uint16_t> joints;     ///< Those, for one group after another.
    std::vector<WidestVector> weights;     ///< One number for each of `joints`.
    std::vector<WidestVector> positions;   ///< Three a group.
    std::vector<WidestVector> normals;     ///< Three a group, or none.
    std::vector<WidestVector> tangents;    ///< Four a group, or none.
};

} // namespace sinew
