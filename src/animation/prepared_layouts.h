// How prepared clips and meshes lie in memory: in eights, with one node or vertex in each SIMD lane.
#pragma once

#include <sinew/prepared.h>

namespace sinew {

inline constexpr std::size_t group_size = 8;

/// One number for each of a group.
struct alignas(32) Lanes {
    std::array<float, group_size> values{};
};

struct PreparedClip::Layout {
    /// Where one property of a group lies in `keys`: a `Lanes` for each component, for one key after another.
    struct Channel {
        std::size_t first = 0;
        std::size_t step = 0; ///< From key to key; 0 where the property never changes.
    };

    /// Nodes whose tracks all have a key at each of the same times. A time stands twice where a step track jumps.
    struct Group {
        std::array<Index, group_size> nodes{}; ///< The last one fills any spare lanes.
        std::size_t timeline = 0;              ///< In `timelines`. Neighbours share one where they can.
        std::array<Channel, 3> channels{};     ///< By `Property`. Neighbouring rotations lie on one side of the sphere.
    };

    float duration = 0;
    std::size_t node_count = 0;
    std::vector<std::vector<float>> timelines;
    std::vector<Group> groups;
    std::vector<Lanes> keys;
    std::vector<std::pair<Index, Transform>> still_nodes;
    std::vector<std::pair<Index, std::vector<float>>> morph_defaults;
    std::vector<Track> other_tracks; ///< Cubic ones and morph weights, which are sampled one by one.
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

/// Sets the transform of each node that is in a group.
void sample_groups(const PreparedClip::Layout& clip, float time, Transform* locals);

/// Skins whole groups, so `out` must have room for `end - begin` of them. It starts with group `begin`, whose first
/// joint is at `first_pull`.
void skin_groups(const PreparedMesh::Layout& mesh, std::size_t begin, std::size_t end, std::size_t first_pull,
                 const Affine* palette, const SkinnedVertices& out);

} // namespace sinew
