// The geometry and colours of the overlays, made on the CPU.
#pragma once

#include "render/deformer.h"
#include "render/parts.h"

namespace sinew::drawing {

/// Vertices in the scene's space, drawn in order.
struct Marking {
    std::vector<glm::vec3> positions{};
    std::vector<glm::vec3> normals{};
    std::vector<glm::vec4> colours{};
};

/// Builds triangles that show a skeleton: a ball at each joint, and an octahedron from each joint to each child.
class Bones {
public:
    explicit Bones(const Scene& scene);

    /// `picked` is a node, or `none`.
    [[nodiscard]] Marking posed(std::span<const Affine> model, Index picked) const;

private:
    struct Bone {
        Index from;
        Index to;
    };

    std::vector<Index> joints_;
    std::vector<Bone> bones_;
    float size_ = 1.0F; ///< The skeleton's radius in the default pose, which sets how thick bones are.
};

/// A line of `length` along each vertex's normal.
[[nodiscard]] Marking normal_lines(Deformer& deformer, float length);

/// For each vertex of a part of `node`: the weight of node `joint`, in red; or, for `none`, its joints' colours mixed.
[[nodiscard]] std::vector<glm::vec4> weight_colours(const Scene& scene, std::size_t node, const Part& part,
                                                    Index joint);

} // namespace sinew::drawing
