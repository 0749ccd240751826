#include "motion/key_poses/key_poses.h"

namespace sinew::motions {

std::span<const KeyPoseText> creature_set() {
    static constexpr auto texts = std::to_array<KeyPoseText>({
#include "creature_set.inc"
    });
    return texts;
}

} // namespace sinew::motions
