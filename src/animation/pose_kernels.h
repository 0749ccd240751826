// The steps from local transforms to model space, with no check of their arguments.
#pragma once

#include <sinew/animation.h>

namespace sinew {

struct LocalsLayer {
    const Transform* targets = nullptr;
    float amount = 0; ///< From 0 to 1. Its product with the mask is clamped to that too.
    std::span<const float> mask{};
    const Transform* references = nullptr;
};

/// `blend` of the transforms alone, or with references `blend_additive`.
void blend_locals(std::span<Transform> locals, const LocalsLayer& layer);

void blend_weights(std::vector<float>& weights, const std::vector<float>& target, float share);

/// `local_to_model` in the order of `links`, each a node and its parent. It is quickest where no node waits for the one
/// just before it.
void links_to_model(std::span<const std::array<Index, 2>> links, const Transform* locals, const Affine& placement,
                    Affine* model);

} // namespace sinew
