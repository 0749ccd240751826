// The score of each motion, written for one creature.
#pragma once

#include "score.h"

namespace sinew::motions::creature {

enum class Pace { walk, trot, run };

/// On legs.
[[nodiscard]] Score stride(const Creature& creature, Pace pace);

/// From 0 for legs that stride to 1 for two so short that the body must rock from one to the other.
[[nodiscard]] float waddle(const Body& body);

// By a wave, down the spine or out along the wings. An `effort` of 1 is the usual one, and 0 stays on the spot.
[[nodiscard]] Score slither(const Creature& creature, float effort);
[[nodiscard]] Score swim(const Creature& creature, float effort);
[[nodiscard]] Score fly(const Creature& creature, float effort);

/// For a body with nothing to walk on.
[[nodiscard]] Score hop(const Creature& creature, float effort);

[[nodiscard]] Score idle(const Creature& creature);
[[nodiscard]] Score jump(const Creature& creature);
[[nodiscard]] Score attack(const Creature& creature);
[[nodiscard]] Score hit(const Creature& creature);
[[nodiscard]] Score death(const Creature& creature);

/// How it stands about. Every motion on the ground is added to this, so that one can follow another.
[[nodiscard]] Attitude at_ease(const Creature& creature);

} // namespace sinew::motions::creature
