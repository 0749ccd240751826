// Parting limbs that are fused to the body or to each other, as in a scan. docs/methods/weights.md gives the method.
#pragma once

#include "body/body.h"

namespace sinew::rigging::parting {

/// Cuts each arm and leg of `body` free where it touches other flesh in one skin, closes both wounds, and takes from
/// each side the weights of the other. `scene` is as `bind_body` left it. A primitive's own vertices keep their places
/// and their order, after those that it gains. Returns what was parted, and doubts; with neither, nothing changed.
[[nodiscard]] Warnings part_limbs(Scene& scene, const Body& body);

} // namespace sinew::rigging::parting
