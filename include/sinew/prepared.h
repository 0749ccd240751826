// Clips and meshes laid out once, for a program that plays them every frame. They give what `sample` and `skin` give
// from a `Scene`, in less time. Each holds its own copy of the data, which never changes: any number of threads may use
// one, and copying it is cheap.
#pragma once

#include <sinew/animation.h>
#include <sinew/skinning.h>

#include <memory>

namespace sinew {

/// How far a clip may stray from its source, with the error followed down the hierarchy.
struct SkinTolerance {
    /// Metres in the scene's space, which no vertex exceeds under indexed vertex blending, and no point of a cube of
    /// 3 cm about a node. It is measured at each key and between the keys. 0 is exact.
    float error = 0.001F;
};

/// Drops keys as `reduce_keys` does, but by how far the skin moves. Morph weights stay within `KeyTolerance`'s default.
/// Throws `bad_argument` unless the error is finite and not negative.
void reduce_keys_within(const Scene& scene, Clip& clip, const SkinTolerance& tolerance);

class PreparedClip {
public:
    /// Keeps every key as it is.
    PreparedClip(const Scene& scene, const Clip& clip);

    /// Packs the keys into as few bits as `tolerance` allows; cubic tracks and morph weights stay as they are. Where
    /// the error is too small for that, the clip is exact. Throws `bad_argument` unless it is finite and not negative.
    PreparedClip(const Scene& scene, const Clip& clip, const SkinTolerance& tolerance);

    /// The memory that it holds.
    [[nodiscard]] std::size_t bytes() const;

    /// Seconds.
    [[nodiscard]] float duration() const;

    struct Layout;

private:
    friend class Mixer;
    friend void sample(const PreparedClip& clip, float time, Pose& pose);

    std::shared_ptr<const Layout> layout_;
};

/// Sets `pose`, which is empty or of the clip's scene, to the clip at `time`, which clamps. Times may come in any
/// order.
void sample(const PreparedClip& clip, float time, Pose& pose);

/// Reorders a primitive's vertices so that neighbours share their joints, which makes its `PreparedMesh` quicker. The
/// triangles keep their order.
void sort_by_joints(Primitive& primitive);

class PreparedMesh {
public:
    /// The vertices keep their order. Throws `bad_argument` unless each span in use has one entry a vertex.
    explicit PreparedMesh(const SkinnedMesh& mesh);

    struct Layout;

private:
    friend void skin(const PreparedMesh& mesh, std::span<const Affine> palette, SkinnedVertices out);

    std::shared_ptr<const Layout> layout_;
};

/// As `skin` for a `SkinnedMesh`. Throws `bad_argument` where `palette` lacks a joint or `out` does not fit.
void skin(const PreparedMesh& mesh, std::span<const Affine> palette, SkinnedVertices out);

} // namespace sinew
