// A mesh in the form that a device draws.
#pragma once

#include "render/device.h"

#include <sinew/skinning.h>

namespace sinew::drawing {

/// Triangles for one draw call: a primitive, or one batch of it.
struct Part {
    const Primitive* primitive = nullptr;
    Topology source_topology = Topology::triangles; ///< Lines and points have become rectangles.
    std::span<const std::uint16_t> joints{};        ///< A batch's, as positions in the skin. Empty for any other part.
    glm::vec3 centre{0.0F};
    BufferSlot indices{};
    std::array<BufferSlot, stream::count> buffers{};

    /// Gives `draw` the indices, and each stream that its program reads and that it lacks. They are uploaded on first
    /// use.
    void bind(Device& device, Draw& draw);
};

class MeshParts {
public:
    /// Makes what `mesh` lacks: normals, tangents for a normal map, and rectangles for lines and points.
    MeshParts(const Scene& scene, const Mesh& mesh);

    [[nodiscard]] std::span<Part> whole() { return whole_; }

    /// The batches of geometry blending. The call that makes them warns of the weight that they lose.
    [[nodiscard]] std::span<Part> batches(Warnings& warnings);

private:
    const Mesh* source_;
    std::unique_ptr<Mesh> completed_; ///< Null where the source lacks nothing.
    std::vector<Part> whole_;
    std::unique_ptr<Partition> partition_;
    std::vector<Part> batches_;
};

} // namespace sinew::drawing
