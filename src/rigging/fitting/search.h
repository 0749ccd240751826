// Choosing the template, and the way that the body stands, that fit each other best.
#pragma once

#include <sinew/rig.h>

namespace sinew::fitting {

struct FittedSkeleton {
    /// Upright and facing +Z, with one skin. Its nodes are the report's markers, in the same order.
    Scene skeleton{};
    /// Its `placement` only rotates.
    RigReport report{};
};

/// Fits a skeleton to triangles, given as three corners each. It heeds all options but `height` and `centre`, and
/// throws as `rig` does.
[[nodiscard]] FittedSkeleton fit_skeleton(std::span<const glm::vec3> corners, const RigOptions& options);

} // namespace sinew::fitting
