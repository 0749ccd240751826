// From a score to the frames that one creature makes of it.
#pragma once

#include "footwork.h"

namespace sinew::motions::creature {

/// How much higher than the score has them the two ends of the trunk are.
struct Girdles {
    float hind = 0;
    float fore = 0;
};

/// The trunk and the appendages at `time`, with the legs as they hang from it and no regard for the floor or the path.
[[nodiscard]] Frame posture(const Creature& creature, const Score& score, float time, Girdles raised);

/// How large a wing is as it shuts. Frames leave this out, and the clip has it as the scale of the wing's first joint.
/// It is 1 for any other appendage.
[[nodiscard]] float wing_scale(const Appendage& wing, const Score& score, float time);

/// For each of some evenly spaced postures, and for each appendage: the turn at its tip, as a vector, by which a tail
/// falls behind its posture under its own inertia. It is zero for all else.
[[nodiscard]] std::vector<std::vector<glm::vec3>> tail_swing(const Creature& creature, const Score& score,
                                                             const Footwork& footwork, std::span<const Frame> frames);

/// `steps` + 1 frames, with the feet on their footholds and nothing in the floor.
[[nodiscard]] std::vector<Frame> perform(const Creature& creature, const Score& score, const Footwork& footwork,
                                         int steps);

} // namespace sinew::motions::creature
