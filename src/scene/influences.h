// Reading a vertex's influences as one list.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// Up to eight joints with a positive weight, strongest first.
struct VertexWeights {
    std::array<JointWeight, 8> slots{};
    std::size_t count = 0;

    [[nodiscard]] JointWeight* begin() { return slots.data(); }
    [[nodiscard]] JointWeight* end() { return slots.data() + count; }
    [[nodiscard]] const JointWeight* begin() const { return slots.data(); }
    [[nodiscard]] const JointWeight* end() const { return slots.data() + count; }
};

[[nodiscard]] VertexWeights vertex_weights(const Primitive& primitive, std::size_t vertex);

} // namespace sinew
