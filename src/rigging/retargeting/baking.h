// From a figure's frames to the keys of its scene's nodes.
#pragma once

#include "figure.h"

namespace sinew::retargeting {

/// A clip through `frames`, which are evenly spread over `duration` and stand on height 0. It plays where the character
/// stands, on its own floor. Joints that are not `steered`, and lead to none that is, get no keys.
[[nodiscard]] Clip bake(const Scene& scene, const Figure& figure, const std::vector<bool>& steered,
                        std::span<const Frame> frames, float duration);

/// Replaces the keys of every track that changes by `fps` a second, and one at the end.
void resample(const Scene& scene, Clip& clip, float fps);

} // namespace sinew::retargeting
