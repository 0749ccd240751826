// Clips and meshes laid out once, for a program that plays them every frame. They give what `sample` and `skin` give
// from a `Scene`, in less time. Each holds its own copy of the data, which never changes: any number of threads may use
// one, and copying it is cheap.
#pragma once

#include <sinew/animation.h>
#include <sinew/skinning.h>

#include <memory>

namespace sinew {

class PreparedClip {
public:
    PreparedClip(const Scene& scene, const Clip& clip);

    /// Seconds.
    [[nodiscard]] float duration() const;

    struct Layout;

private:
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
