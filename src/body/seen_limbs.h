// What the network that `rig` asks makes of a rigged scene's skin.
#pragma once

#include "body/body.h"

namespace sinew {

/// For each joint of a body that has flesh, whether the skin of its whole branch is clearly a leg, a wing or a fin.
/// `model` is the pose that the skeleton has, and `turn` most likely stands it up to face +Z.
[[nodiscard]] std::vector<std::optional<ChainKind>> seen_limbs(const Scene& scene, const Body& body,
                                                               std::span<const Affine> model, const glm::quat& turn);

} // namespace sinew
