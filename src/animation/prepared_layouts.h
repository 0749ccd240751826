// How prepared data lies in memory: in eights, with one vertex or track in each SIMD lane.
#pragma once

#include <sinew/prepared.h>

namespace sinew {

inline constexpr std::size_t group_size = 8;

/// One number for each of a group.
struct alignas(32) Lanes {
    std::array<float, group_size> values{};
};

struct PreparedMesh::Layout {
    std::size_t vertex_count = 0;
    std::size_t joint_count = 0;           ///< That a palette must have.
    std::vector<std::uint8_t> pull_counts; ///< For each group, the joints that pull on any of its vertices: at least 1.
    std::vector<std::uint16_t> joints;     ///< Those, for one group after another.
    std::vector<Lanes> weights;            ///< One for each of `joints`.
    std::vector<Lanes> positions;          ///< Three a group.
    std::vector<Lanes> normals;            ///< Three a group, or none.
    std::vector<Lanes> tangents;           ///< Four a group, or none.
};

/// Skins whole groups, so `out` must have room for `end - begin` of them. It starts with group `begin`, whose first
/// joint is at `first_pull`.
void skin_groups(const PreparedMesh::Layout& mesh, std::size_t begin, std::size_t end, std::size_t first_pull,
                 const Affine* palette, const SkinnedVertices& out);

} // namespace sinew
