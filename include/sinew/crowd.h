// Many copies of one character, each in its own place and at its own time.
#pragma once

#include <sinew/mixer.h>

namespace sinew {

struct CrowdMember {
    Affine placement{}; ///< From the character's space to the crowd's. It may not mirror.
    Index clip = none;  ///< Of the scene's clips, or `none` for the default pose.
    float time = 0.0F;  ///< Seconds. It clamps, so wrap it with `looped`.
    float fade = 0.0F;  ///< From 0 to 1: how far the pose has gone towards the next two.
    Index next_clip = none;
    float next_time = 0.0F;
};

/// The matrices of every member, in one array that is ready for a GPU. `Renderer::draw_crowd` takes it as it is. Morph
/// targets are not played.
class Crowd {
public:
    /// Prepares every clip. `scene` must stay alive and unchanged.
    explicit Crowd(const Scene& scene);

    /// Replaces the members and poses them, on all cores. It allocates only for more members than ever before. Throws
    /// `bad_argument`, and changes nothing, for a clip that does not exist or a placement that mirrors.
    void pose(std::span<const CrowdMember> members);

    [[nodiscard]] const Scene& scene() const { return *scene_; }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// `stride()` matrices for each member, all to the crowd's space.
    [[nodiscard]] std::span<const Affine> matrices() const { return matrices_; }
    [[nodiscard]] std::size_t stride() const { return stride_; }

    /// For a node with a mesh, a position among each member's matrices: where its skin's palette starts, or without a
    /// skin where its own transform is.
    [[nodiscard]] std::size_t first_matrix(Index node) const { return first_matrices_[node]; }

    /// The box around the members, as they would stand in the default pose.
    [[nodiscard]] Bounds bounds() const { return bounds_; }

private:
    struct Scratch {
        Mixer mixer;
        std::vector<Affine> model;
    };

    void pose_member(const CrowdMember& member, Scratch& scratch, std::span<Affine> matrices) const;

    const Scene* scene_;
    Bounds default_bounds_;
    std::vector<PreparedClip> clips_;
    std::vector<Index> rigid_nodes_;
    std::vector<std::size_t> first_matrices_;
    std::size_t stride_ = 0;
    std::size_t size_ = 0;
    std::vector<Affine> matrices_;
    Bounds bounds_;
    std::vector<Scratch> scratches_; ///< One for each run of members that a thread takes.
};

} // namespace sinew
