// Plays key poses for creatures on a body of any build, from its own chains. docs/methods/gaits.md says how.
#pragma once

#include "motion/gaits/score.h"

#include <sinew/motions.h>

namespace sinew::motions {

using creature::Creature;

/// The creatures' motion of that name that `sinew motions` lists, or null. The set's other files only serve these.
[[nodiscard]] const KeyPoses* find_gait(std::string_view name);

/// Whether it is a loop on every body.
[[nodiscard]] bool always_loops(const KeyPoses& gait);

/// What the creature would need for `gait`, such as "wings"; empty where it can make it.
[[nodiscard]] std::string_view lacks(const Creature& creature, const KeyPoses& gait);

/// Whether it stands on two legs that are too short for a person's motions, as a penguin does.
[[nodiscard]] bool waddles(const Body& body);

/// A clip for `scene`, from which `creature` was made, with a whole number of frames at 30 a second. The creature
/// leaves out what it has no part for. Throws `bad_argument` for a ground speed that it cannot have.
[[nodiscard]] Clip make_gait(const Scene& scene, const Creature& creature, const KeyPoses& gait,
                             const MotionSettings& settings = {});

/// The skeleton that shows a creature's motion where no character is given: a beast with four legs, wings and a tail.
[[nodiscard]] Scene stand_in();

} // namespace sinew::motions
