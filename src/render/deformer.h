// A scene in one pose: its matrices and palettes, and its vertices where the CPU needs them.
#pragma once

#include <sinew/animation.h>
#include <sinew/skinning.h>

#include <functional>

namespace sinew::drawing {

[[nodiscard]] bool has_surface(const Scene& scene);

class Deformer {
public:
    explicit Deformer(const Scene& scene);

    /// Throws `bad_argument` where `pose` is of another scene. It must outlive the calls that follow.
    void set_pose(const Pose& pose, bool dual_quaternions = false);

    [[nodiscard]] const Scene& scene() const { return *scene_; }
    [[nodiscard]] std::span<const Affine> model() const { return model_; }
    [[nodiscard]] std::span<const Affine> palette(Index skin) const { return palettes_[skin]; }
    /// Empty unless `set_pose` was asked for them.
    [[nodiscard]] std::span<const DualQuaternion> dual_palette(Index skin) const { return dual_palettes_[skin]; }

    /// Empty where all are 0.
    [[nodiscard]] std::span<const float> morph_weights(std::size_t node) const;

    /// The vertices of a primitive of `node` after morphing. They last until the next call of this or `deformed`.
    [[nodiscard]] SkinnedMesh morphed(std::size_t node, const Primitive& primitive, bool directions);

    /// The same after skinning too. `placement` then takes them to the scene's space.
    [[nodiscard]] SkinnedMesh deformed(std::size_t node, const Primitive& primitive, bool directions);
    [[nodiscard]] Affine placement(std::size_t node) const;

    /// Calls `visit` with all the vertices, or where there is no mesh the nodes, and their way to the scene's space.
    void for_each_run(const std::function<void(std::span<const glm::vec3>, const Affine&)>& visit);
    [[nodiscard]] Bounds bounds();

private:
    struct Vertices {
        /// Sized for what `source` has, which is then pointed at them.
        SkinnedVertices replace(SkinnedMesh& source);

        std::vector<glm::vec3> positions;
        std::vector<glm::vec3> normals;
        std::vector<glm::vec4> tangents;
    };

    const Scene* scene_;
    const Pose* pose_ = nullptr;
    std::vector<Affine> model_;
    std::vector<std::vector<Affine>> palettes_;
    std::vector<std::vector<DualQuaternion>> dual_palettes_;
    Vertices morphed_;
    Vertices skinned_;
};

} // namespace sinew::drawing
