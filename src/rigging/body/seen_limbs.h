// What the network that `rig` asks makes of a rigged scene's skin.
#pragma once

#include "rigging/body/body.h"

namespace sinew::rigging {

/// For each joint of a body that has flesh, the kind of limb that the skin of its whole branch clearly is, if any.
/// `model` is the pose that the skeleton has.
[[nodiscard]] std::vector<std::optional<ChainKind>> seen_limbs(const Scene& scene, const Body& body,
                                                               std::span<const Affine> model);

} // namespace sinew::rigging
