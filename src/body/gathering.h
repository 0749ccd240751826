// From a scene's nodes to one tree of bones.
#pragma once

#include "body/flesh.h"

namespace sinew {

/// The scene's joints at `model`, each a bone, an end or a helper. Those in `bones` are bones. With no `flesh`, so is
/// each that is not named as something else. Throws `limit`.
[[nodiscard]] Skeleton gather_skeleton(const Scene& scene, std::span<const Affine> model,
                                       std::span<const NodeFlesh> flesh, std::span<const Index> bones);

/// Hangs from the body whatever its file parents elsewhere, so that no flesh is left behind: a foot under the root, or
/// an arm under a control's copy of the spine. Returns the joint that then carries all, or `none` without bones.
Index join_islands(Skeleton& skeleton);

/// Adds an end where `joint`'s own bone stops, unless it has one, and returns it.
Index end_of(Skeleton& skeleton, Index joint);

} // namespace sinew
