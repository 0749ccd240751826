// A clip that leads into a gait, or out of one, is made to share that gait's first pose on the character.
#pragma once

#include "motion/key_poses/key_poses.h"

#include <sinew/character.h>

#include <optional>

namespace sinew::motions {

enum class ClipEnd { first, last };

/// The built-in gait in whose first frame this end of a humanoid's motion is keyed, played in the motion's manner.
[[nodiscard]] std::optional<KeyPoses> gait_at(const KeyPoses& motion, ClipEnd end);

/// Eases one end of `clip` into the first pose of `gait`, which is brought to where the clip has travelled by then
/// unless the two are `in_place`.
void join_end(const Character& character, const Clip& gait, ClipEnd end, bool in_place, Clip& clip);

} // namespace sinew::motions
